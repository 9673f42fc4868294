/*
 * A build is one linked program or library, known by its build id. Raw profiles have that id too,
 * so it tells whose counters they are when two builds have a function of one name and hash.
 */
#ifndef FORMATS_COVMAP_BUILDS_H
#define FORMATS_COVMAP_BUILDS_H

#include "base/arena.h"
#include "base/map.h"

/* What made some counters; see origins.h. */
enum origin_verdict {
	ORIGIN_OURS,	      /* one of the objects, for all that is known */
	ORIGIN_OTHER_PROGRAM, /* they count, except for those of its main */
	ORIGIN_OTHER_BUILD,   /* of one of the objects; they are left out */
	ORIGIN_MIXED,	      /* such a build too, but they were added to others */
};

struct build {
	struct span id;	  /* in hexadecimal */
	bool is_object;	  /* one of the objects has this id */
	bool is_profiled; /* the profile has it */

	/* Of an object. */
	bool has_main;
	uint32_t nfunctions, nshared; /* those that it has code of, and that last_origin has too */
	const struct origin *last_origin;

	enum origin_verdict verdict; /* of a build that is no object */
};

/* A list of builds. NULL is the empty one. Lists share their tails, so most take no memory. */
struct build_list {
	struct build *build;
	struct build_list *rest;
	struct build_list *longer; /* the latest list that has this one as its rest */
};

/* Starts zeroed. */
struct builds {
	struct map by_id;
	struct build_list *single;	/* the latest list of one build */
	bool has_objects, has_profiled; /* some build is such */
	struct arena arena;
};

/* Finds the build that has this id, or adds it. */
struct build *builds_find(struct builds *builds, struct span id);

/* Puts a build in front of a list. A NULL build leaves the list as it is. */
void build_list_add(struct builds *builds, struct build_list **list, struct build *build);

bool build_lists_meet(const struct build_list *a, const struct build_list *b);
bool build_list_has_profiled(const struct build_list *list);

void builds_free(struct builds *builds);

#endif
