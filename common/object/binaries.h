/*
 * The set of programs and libraries that some raw profiles need in order to be read, found by build
 * id. A NULL set is an empty one. Files with the same id, such as a program and its separate debug
 * file, are called twins.
 */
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
	bool is_named; /* the user gave it with --binary */
	struct binaries *set;
	struct binary *twin; /* the next file with the same id, or NULL */

	struct binary *debug_file; /* once binaries_debug_file has found it */
	struct dwarf *dwarf;
	struct error error;
};

struct binaries;

struct binaries *binaries_new(void);

/* Rows for a table of options, and their setters. The set is a struct binaries *. */
const char *binaries_add_file(const struct option *option, const char *path);
const char *binaries_add_debug_file(const struct option *option, const char *path);
const char *binaries_add_directory(const struct option *option, const char *path);

/* clang-format off */
#define OPTION_DEBUG_FILE(set_) \
	{.name = "debug-file", .argument = "FILE", .set = binaries_add_debug_file, \
	 .target = &(set_), .help = "a binary's separate debug file or .dwp file; may be repeated"}
#define OPTION_DEBUG_DIRECTORY(set_) \
	{.name = "debug-file-directory", .argument = "DIR", .set = binaries_add_directory, \
	 .target = &(set_), .help = "look for debug files in DIR/.build-id; may be repeated"}
#define BINARY_OPTIONS(set_) \
	{.name = "binary", .argument = "FILE", .set = binaries_add_file, .target = &(set_), \
	 .help = "a program whose raw profiles need it; may be repeated"}, \
	OPTION_DEBUG_DIRECTORY(set_)
/* clang-format on */

/*
 * Locks the set for this thread, and opens its files on first use. Call binaries_release afterwards
 * even if this fails.
 */
bool binaries_claim(struct binaries *set, struct error *error);

/* Unlocks the set. Fails if error is already set, or if a binary changed while it was in use. */
bool binaries_release(struct binaries *set, struct error *error);

/* Adds a file to a set that has been claimed, or fails with NULL. Errors name the file. */
struct binary *binaries_open(struct binaries *set, const char *path, struct error *error);

/*
 * Returns the first binary with this id, or NULL. With search it also looks in the debug file
 * directories; without, only a binary that the user named will do.
 */
struct binary *binaries_find(struct binaries *set, struct span id, bool search,
			     struct error *error);

/*
 * Returns the binary for the first of a profile's ids that has one. If only one --binary was given,
 * and it or the profile has no id, that one is assumed to be right. Otherwise this fails with a
 * message that gives the ids on both sides.
 */
struct binary *binaries_match(struct binaries *set, const struct span *ids, size_t count,
			      struct error *error);

/*
 * Returns the file with a binary's debug information, with its dwarf open: the binary itself, a
 * twin, or a separate debug file, which is sought where GDB seeks it. If there is none, returns
 * NULL with no error, unless the binary links to a debug file that proves to be of another build.
 */
struct binary *binaries_debug_file(struct binaries *set, struct binary *binary,
				   struct error *error);

/* The same, but to find none is an error. */
struct binary *binary_with_dwarf(struct binary *binary, struct error *error);

/* Fails if reading the binary's debug information has ever failed, and copies that error. */
bool binary_check(const struct binary *binary, struct error *error);

/*
 * Closes a binary's dwarf, and lets the system take back the pages of it that have been read. Spans
 * into the file itself stay valid.
 */
void binary_set_aside(struct binary *binary);

void binaries_free(struct binaries *set);

#endif
