/*
 * As much of YAML as LLVM's profiles use: block and flow collections, and scalars on one line.
 * The reader says what it expects next, so nothing is built and nothing recurses. As with a cursor
 * the first failure sticks, and ends every loop.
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
	size_t floor;	/* the least column for the value that is due */
	bool after_key; /* so a sequence may stand one column less */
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

/* A value that is left out is an empty collection. */
struct yaml_collection yaml_mapping(struct yaml *y);
struct yaml_collection yaml_sequence(struct yaml *y);

/* After each true, read one value. */
bool yaml_next_key(struct yaml *y, struct yaml_collection *mapping, struct span *key);
bool yaml_next_item(struct yaml *y, struct yaml_collection *sequence);

/* Passes what is left of a damaged item, once the error is cleared. Not for the flow style. */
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
