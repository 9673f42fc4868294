/* Patterns, and whether a name matches any of them. */
#ifndef PROF_GREP_MATCHER_H
#define PROF_GREP_MATCHER_H

#include <regex.h>

#include "base/alloc.h"
#include "base/arena.h"
#include "base/buf.h"
#include "base/error.h"
#include "base/map.h"
#include "stream/record.h"

/* Starts zeroed. Set the first three before adding a pattern. */
struct matcher {
	bool fixed, whole, ignore_case;

	ARRAY(regex_t *) expressions;
	ARRAY(struct span) parts; /* plain text to look for within names */
	struct map exact;	  /* whole raw names */
	struct map ids;		  /* of patterns that are plain text, for names known by MD5 */
	struct map verdicts;	  /* on names met before */
	struct arena arena, verdict_arena;
	struct buf raw, string;
};

bool matcher_add(struct matcher *matcher, struct span pattern, struct error *error);

/* name is spelled as in the stream; text is raw. */
bool matches_name(struct matcher *matcher, struct span name);

/* Looks at its name. The coverage of a function also goes by its file, as that of a line does. */
bool matches_record(struct matcher *m, const struct record *record);
bool matches_text(struct matcher *matcher, struct span text);

/* Whether a record's function, or a frame on its path, matches. */
bool matches_path(struct matcher *matcher, const struct record *record);

bool matches_field(struct matcher *matcher, const struct field *field);

void matcher_free(struct matcher *matcher);

#endif
