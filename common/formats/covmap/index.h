/*
 * The coverage maps of all the objects, read but not decoded. Programs share most of their
 * functions, so the index keeps one copy of each distinct map, and an object is closed as soon as
 * it has been read. One index can be joined to any number of profiles.
 */
#ifndef FORMATS_COVMAP_INDEX_H
#define FORMATS_COVMAP_INDEX_H

#include "formats/covmap/builds.h"
#include "formats/covmap/decode.h"
#include "formats/instr/sections.h"
#include "object/sections.h"

/* A function's name, and the maps that the objects have for it. */
struct mapped_name {
	struct span name; /* as the stream spells it; empty if no object lists it */
	uint64_t id;	  /* its MD5 */
	struct function_map *maps;
	struct mapped_name *follower; /* the name whose record came after this one's last time */
	uint32_t number; /* its position among the names, for arrays beside the index */
	uint32_t last_object, last_record; /* where it was last met, to find repeats in an object */
	bool is_used;			   /* one of its maps is of code that was compiled */
	bool has_versions;		   /* several are */
	bool is_in_build;		   /* one of those is in an object that has a build id */
};

struct function_map {
	struct mapped_name *name;
	uint64_t hash, table_id;
	const struct file_table *table; /* NULL if no object has had the one that it names */
	struct map_files files;		/* zero if it has no table */
	struct span bytes;
	uint64_t offset;	   /* of the bytes in the object, for messages */
	const char *object;	   /* the first that had it: a path, or ARCHIVE(MEMBER) */
	struct build_list *builds; /* of those that have it and a build id */
	uint32_t nobjects;	   /* how many have it */
	enum map_use use;
	struct function_map *next; /* of the same name */
};

/* Whether two maps are the same after their lists of files, which each unit numbers anew. */
bool maps_have_same_regions(const struct function_map *a, const struct function_map *b);

/* One entry of a covfun section. */
struct map_record {
	struct mapped_name *name;
	struct function_map *known; /* the first map of its name, if it repeats that */
	uint64_t hash, table_id, offset;
	struct span bytes;
};

/* Starts zeroed but for the settings in tables. */
struct covmap_index {
	struct file_tables tables;
	ARRAY(struct function_map *) maps; /* in the order in which llvm-cov loads them */
	ARRAY(struct mapped_name *) names;
	struct builds builds;
	bool has_versions; /* some name has */
	uint32_t nobjects; /* those that had maps */
	uint64_t nrecords; /* that those had in all */

	struct map names_by_id, names_by_text;
	struct name_list listed; /* between objects, it only remembers which blocks it has read */
	ARRAY(struct map_record) records; /* of the current object, but for its known, used maps */
	struct build *build;		  /* of that object, or NULL */
	struct arena arena; /* the names and maps, kept close together for the cache's sake */
	struct arena texts; /* their texts and bytes */
};

/* What an object turned out to hold. A later value is the better one. */
enum covmap_contents {
	CONTENTS_NO_OBJECTS,
	CONTENTS_NO_SECTIONS,
	CONTENTS_NO_COUNTERS,
	CONTENTS_NO_MAPS,
	CONTENTS_NO_NAMES,
	CONTENTS_MAPS,
};

/* Adds the maps of one object. After an error the index has those that came before the damage. */
bool covmap_index_add(struct covmap_index *index, const struct object *object, const char *path,
		      enum covmap_contents *contents, struct error *error);

/*
 * Takes a name as the stream spells it. The result is NULL if no object has that name. The first
 * call completes the index: add no object after it, and do not make it on several threads at once.
 */
const struct mapped_name *covmap_index_find(struct covmap_index *index, struct span name);

void covmap_index_free(struct covmap_index *index);

#endif
