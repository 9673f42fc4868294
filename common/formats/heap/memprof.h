/* What the raw, indexed and YAML formats of LLVM's heap profiler, MemProf, have in common. */
#ifndef FORMATS_HEAP_MEMPROF_H
#define FORMATS_HEAP_MEMPROF_H

#include "formats/shared/format.h"
#include "heap/emit.h"

/* Describes one number of a MemInfoBlock, LLVM's statistics for an allocation context. */
struct block_field {
	const char *name;
	uint8_t size;	/* in bytes, in a binary file */
	uint8_t number; /* enum block_number */
};

/* The BLOCK_FULL numbers, in the order of a raw file. An indexed file's schema counts from 1. */
extern const struct block_field block_fields[];

/* Flags of the format record, which remember how an indexed input was laid out. */
#define FLAG_FULL_SCHEMA "full-schema"
#define FLAG_VERSION_4 "v4"

/* Strips the suffixes that optimisers add to a function's name. Its GUID is made from the rest. */
struct span heap_strip_function_name(struct span raw);

/* Strips the suffixes from a variable's name, other than ".__uniq.N", as compilers do. */
struct span heap_strip_variable_name(struct span raw);

/* Emits the format record, as import_format does, and returns an emitter for the other records. */
struct heap_emitter heap_begin_import(const struct import *import, unsigned llvm,
				      const char *const *flags);

/* Fails unless depth is from 1 to LIMIT_NESTING frames. */
bool heap_check_depth(uint64_t depth, struct error *error);

/* Warns if the profile has access histograms, which only raw files can hold. */
void heap_warn_of_histograms(const struct heap *heap, const char *format);

/* If a #file note starts with this word, removes the word and returns true. */
bool note_skip_word(struct span *note, const char *word);

#endif
