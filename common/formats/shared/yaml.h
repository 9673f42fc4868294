/*
 * Reads and prints as much of YAML as LLVM's profiles use: block and flow collections, and scalars
 * on one line. The caller asks for the value that it expects next, so no tree is built and nothing
 * recurses. As with a cursor, the first failure is kept, and ends every loop.
 */
#ifndef FORMATS_SHARED_YAML_H
#define FORMATS_SHARED_YAML_H

#include "base/arena.h"
#include "base/buf.h"
#include "base/error.h"

struct yaml {
	struct span rest;
	const char *line_start;
	size_t line;
	size_t floor;	/* the next value must be indented at least this far */
	bool after_key; /* a sequence's dashes may then be one column left of floor */
	unsigned flow_depth;
	struct arena *arena;
	struct error *error;
};

struct yaml_collection {
	size_t column;
	char closer; /* '}' or ']' for the flow style, else 0 */
	bool is_empty, has_begun;
};

struct yaml yaml_over(struct span text, struct arena *arena, struct error *error);

/* Passes over document marks, and returns whether a document with contents follows. */
bool yaml_next_document(struct yaml *y);

/* These start reading a collection. A missing value counts as an empty one. */
struct yaml_collection yaml_mapping(struct yaml *y);
struct yaml_collection yaml_sequence(struct yaml *y);

/* These move to the next entry. Each time one returns true, read exactly one value. */
bool yaml_next_key(struct yaml *y, struct yaml_collection *mapping, struct span *key);
bool yaml_next_item(struct yaml *y, struct yaml_collection *sequence);

/* Skips the rest of a damaged item of a block sequence. Clear the error first. */
void yaml_skip_item(struct yaml *y, const struct yaml_collection *sequence);

struct span yaml_scalar(struct yaml *y);
uint64_t yaml_number(struct yaml *y, uint64_t most);
bool yaml_boolean(struct yaml *y);

/* Records "line N: expected WHAT, found 'TEXT'". */
void yaml_expected(struct yaml *y, const char *what, struct span found);

/* Appends a scalar, quoted as LLVM would. */
void yaml_put_string(struct buf *out, struct span text);

/* Appends the lead, the key, a colon, and the blanks with which LLVM lines up values. */
void yaml_put_key(struct buf *out, const char *lead, const char *key);

/* These append a whole line. */
void yaml_put_number_entry(struct buf *out, const char *lead, const char *key, uint64_t value);
void yaml_put_string_entry(struct buf *out, const char *lead, const char *key, struct span text);

#endif
