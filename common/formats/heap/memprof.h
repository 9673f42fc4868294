/* What LLVM's three heap formats have in common. */
#ifndef FORMATS_HEAP_MEMPROF_H
#define FORMATS_HEAP_MEMPROF_H

#include "formats/shared/format.h"
#include "heap/scatter.h"

/* A number of a MemInfoBlock. */
struct block_field {
	const char *name;
	uint8_t size;	/* in a file */
	uint8_t number; /* enum block_number */
};

/* In the order of a raw file. An indexed file's schema counts them from 1. */
extern const struct block_field block_fields[BLOCK_FULL];

/* The flags of a format record. */
#define FLAG_FULL_SCHEMA "full-schema"
#define FLAG_VERSION_4 "v4"

/* A function's name without the suffixes that optimisers add, which is what GUIDs are made of. */
struct span memprof_function_name(struct span raw);

/* Compilers look a variable up without the suffixes that follow its name and ".__uniq.N". */
struct span memprof_variable_name(struct span raw);

/* Puts the format record, as import_format does, and returns where the others go. */
struct scatter memprof_begin(const struct import *import, unsigned llvm, const char *const *flags);

/* Fails unless a stack may have that many frames. */
bool memprof_check_depth(uint64_t depth, struct error *error);

/* Only raw files can hold them. */
void memprof_warn_of_histograms(const struct heap *heap, const char *format);

/* Whether a #file note starts with this word, which is then taken off. */
bool memprof_note_is(struct span *note, const char *word);

#endif
