/* A file of inlining remarks, as a tree of call sites to walk beside a profile's inline trees. */
#ifndef PROF_INLINE_REMARKS_H
#define PROF_INLINE_REMARKS_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"

/* How a site is spelled: a bit for each optional part. */
enum { SITE_COLUMN = 1, SITE_DISCRIMINATOR = 2, SITE_OPTIONAL_COLUMN = 4 };

/* The default accepts both clang's remarks, which have columns, and prof's, which have none. */
enum { SITE_DEFAULT = SITE_DISCRIMINATOR | SITE_OPTIONAL_COLUMN };

/* opt's names for the spellings it has, indexed by their bits, and ending in NULL. */
extern const char *const site_formats[];

struct remark {
	uint64_t line;
	struct span callee, where; /* as written */
	bool inlines;
	struct site *site; /* NULL if it is not spelled as the format asks */
};

/* A call site. One with no caller stands for a function. */
struct site {
	const struct site *caller;
	uint64_t place, function;
	const struct remark *verdict; /* the last remark about this site, or NULL */
	bool was_reached;
};

/* Start with a zeroed struct. */
struct remarks {
	const char *file;
	int format;
	ARRAY(struct remark *) all;
	struct map sites;
	struct map callers; /* the functions that remarks name as callers, by MD5 */
	struct arena arena;
};

bool remarks_read(struct remarks *remarks, const char *path, int format, struct error *error);

/*
 * Whether any remark names this function as the caller. Here and below, names are spelled as in the
 * stream, and may be MD5s.
 */
bool remarks_name_caller(const struct remarks *remarks, struct span function);

/* These return NULL if no remark is about the site or one within it. caller may be NULL too. */
struct site *remarks_function(const struct remarks *remarks, struct span name);
struct site *remarks_call(const struct remarks *remarks, const struct site *caller, uint64_t place,
			  struct span callee);

/*
 * Warns of the remarks whose sites were never reached: of each if all is set, and otherwise of the
 * first few and their number.
 */
void remarks_report_unused(const struct remarks *remarks, bool all);

void remarks_free(struct remarks *remarks);

#endif
