/*
 * Names as reports show them. A label is valid UTF-8 with no control character, so it is safe on
 * a terminal and in a line of any text format: other bytes are written %XX, as in the stream.
 */
#ifndef REPORT_LABELS_H
#define REPORT_LABELS_H

#include "base/map.h"
#include "profile/profile.h"

struct label {
	struct span name; /* in the stream's spelling; it stays the caller's */
	struct span text;
	size_t index; /* among all */
};

/* Starts zeroed. */
struct labels {
	ARRAY(struct label *) all; /* in order of first use */
	struct map by_name;
	struct arena arena;
	struct buf raw, shown;
};

/* The one label of a name. */
const struct label *label_of(struct labels *labels, struct span name);

/*
 * Replaces the text of each label made so far by a program's answer to it, a line for a line.
 * Does nothing if program is NULL.
 */
bool labels_demangle(struct labels *labels, const char *program, struct error *error);

/* The same for every name in a profile, ahead of its first use. */
bool labels_prepare(struct labels *labels, struct profile *profile, const char *program,
		    struct error *error);

void labels_free(struct labels *labels);

/* Any bytes as a label would show them: appended, or as text that lasts until the next call. */
void buf_label_text(struct buf *out, struct span raw);
struct span labels_show(struct labels *labels, struct span raw);

#endif
