/* The programs that raw profiles need, found by build id. A NULL set is an empty one. */
#ifndef OBJECT_BINARIES_H
#define OBJECT_BINARIES_H

#include "base/options.h"
#include "io/mapping.h"
#include "object/dwarf.h"

struct binary {
	struct span id; /* in hexadecimal; empty if it has none */
	const char *path;
	struct mapping mapping;
	struct elf elf;
	bool is_named;	     /* by --binary */
	struct binary *twin; /* the next with its id: a program and its debug file, say */

	struct dwarf *dwarf;
	struct error error;
};

struct binaries;

/* Setters for options whose target is a struct binaries *. */
const char *binaries_add_file(const struct option *option, const char *path);
const char *binaries_add_directory(const struct option *option, const char *path);

/* Opens the files on first use. Until binaries_release, which is due either way, others wait. */
bool binaries_claim(struct binaries *set, struct error *error);

/* Returns whether error is clear; it is set if a binary that was used has changed meanwhile. */
bool binaries_release(struct binaries *set, struct error *error);

/* The first of the twins that have this id, looking in the directories too if asked; or NULL. */
struct binary *binaries_find(struct binaries *set, struct span id, bool search,
			     struct error *error);

/*
 * The same for the first of a profile's ids that is found, or an error that gives the ids on both
 * sides. Where either has no id to go by, a sole --binary is taken on trust.
 */
struct binary *binaries_match(struct binaries *set, const struct span *ids, size_t count,
			      struct error *error);

/* The first twin with debug information, its dwarf open; else NULL and an error. */
struct binary *binary_with_dwarf(struct binary *binary, struct error *error);

/* Passes on a failure of the binary's dwarf, which sticks. */
bool binary_check(const struct binary *binary, struct error *error);

void binaries_free(struct binaries *set);

#endif
