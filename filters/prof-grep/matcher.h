/* Patterns, and whether a name matches any of them. */
#ifndef PROF_GREP_MATCHER_H
#define PROF_GREP_MATCHER_H

#include "report/labels.h"
#include "report/regex-list.h"

/* Start with a zeroed struct, and set the first three members before adding a pattern. */
struct matcher {
	bool fixed, whole, ignore_case;
	const struct labels *labels; /* demangled names to match instead, or NULL */

	regex_list expressions;
	ARRAY(struct span) parts; /* plain text to look for within names */
	struct map exact;	  /* plain text that must be the whole name */
	struct map ids;	     /* the MD5 of each pattern, to match names that are stored as MD5s */
	struct map verdicts; /* a cache of the results for names already seen */
	struct arena arena, verdict_arena;
	struct buf raw, string;
};

bool matcher_add(struct matcher *matcher, struct span pattern, struct error *error);

/* matches_name takes a name as the stream escapes it. matches_text takes unescaped text. */
bool matches_name(struct matcher *matcher, struct span name);

/* Looks at its name. The coverage of a function also goes by its file, as that of a line does. */
bool matches_record(struct matcher *m, const struct record *record);
bool matches_text(struct matcher *matcher, struct span text);

/* Whether a record's function, or a frame on its path, matches. */
bool matches_path(struct matcher *matcher, const struct record *record);

/* Whether a field names a function, such as a call target, that matches. */
bool matches_field(struct matcher *matcher, const struct field *field);

void matcher_free(struct matcher *matcher);

#endif
