/*
 * Names as reports show them. A label is valid UTF-8 with no control character, so it is safe on
 * a terminal and in a line of any text format: other bytes are written %XX, as in the stream.
 */
#ifndef REPORT_LABELS_H
#define REPORT_LABELS_H

#include "base/map.h"
#include "profile/profile.h"

struct label {
	struct span name; /* as the stream spells it; the caller keeps it alive */
	struct span text;
	size_t index; /* its position in labels.all */
};

/* The labels of a report. Start with a zeroed struct. */
struct labels {
	ARRAY(struct label *) all; /* in order of first use */
	struct map by_name;
	struct arena arena;
	struct buf raw, shown;
};

/* Returns the label of a name, and makes it on first use. */
const struct label *label_of(struct labels *labels, struct span name);

/*
 * Demangles the labels made so far. program reads one name on each line, and prints one line for
 * each. Does nothing if program is NULL.
 */
bool labels_demangle(struct labels *labels, const char *program, struct error *error);

/*
 * Makes a label for every name in a profile and demangles them, for a report that writes as it
 * goes.
 */
bool labels_prepare(struct labels *labels, struct profile *profile, const char *program,
		    struct error *error);

/* Makes a label for every name in a profile. */
void labels_add_all(struct labels *labels, struct profile *profile);

void labels_free(struct labels *labels);

/*
 * These escape any bytes as a label would. The first appends the text. The second returns it, in a
 * buffer that its next call reuses.
 */
void buf_label_text(struct buf *out, struct span raw);
struct span labels_show(struct labels *labels, struct span raw);

/* Returns as much of a label as fits in width columns. Characters from U+3000 up count as two. */
struct span label_clip(struct span label, size_t width);

#endif
