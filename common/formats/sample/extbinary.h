/* What the two files of the extbinary reader share. */
#ifndef FORMATS_SAMPLE_EXTBINARY_H
#define FORMATS_SAMPLE_EXTBINARY_H

#include "formats/sample/binary.h"
#include "formats/sample/offsets.h"
#include "formats/sample/sections.h"

struct ext_reader {
	struct binary_reader b;
	struct import *import;
	struct cursor file;
	struct section *sections;
	size_t nsections;
	struct section sole[SECTION_CONTEXTS + 1]; /* those that may come once; else zeros */
	bool is_split;
	ARRAY(struct buf) inflated;

	/* A function is known by an index: of a context if there are contexts, else of a name. */
	size_t nfunctions;
	struct cursor contexts, metadata;
	size_t *context_at;  /* or NULL */
	size_t *metadata_at; /* or NULL; 0 for a function that has none */
};

/*
 * Builds the tree of the next function. Unless the contexts are spelled out, as LLVM 13 had them,
 * it changes only the reader's scratch trees, its cursors and its error.
 */
bool ext_decode_function(struct ext_reader *x, struct cursor *c);

/*
 * Decodes the functions in these ranges on several threads, and emits them in order. It stops at a
 * range that does not hold exactly one sound function, and returns how many came before that.
 */
size_t ext_read_ranges(struct ext_reader *x, struct cursor functions, function_ranges ranges);

#endif
