/* What a format's reader is given, and what it does with its records. */
#ifndef FORMATS_SHARED_IMPORT_H
#define FORMATS_SHARED_IMPORT_H

#include "base/cursor.h"
#include "base/diag.h"
#include "formats/shared/heap-options.h"
#include "formats/shared/sample-options.h"
#include "io/source.h"
#include "object/binaries.h"
#include "samples/tree.h"
#include "stream/writer.h"

/* What prof-parse and prof-check ask of every reader. */
struct read_options {
	/* Keep the file's own order and its duplicates, and describe the file in #file comments. */
	bool each;
	/* Also check the parts of a file that repeat its records: name hashes, summaries. */
	bool verify;
	/* Other files will be added to this one, so use the order that sums fastest. */
	bool is_one_of_many;
	/* Leave out a damaged record with a warning, and go on. */
	bool salvage;
	/* Do that only for a function in a raw file that has an impossibly large counter. */
	bool salvages_counters;
	const char *gcno_directory; /* where to look for the names of a .gcda file's functions */
	struct binaries *binaries;  /* NULL if no option names any */
	struct sample_read_options sample;
	struct heap_read_options heap;
};

/*
 * Where the functions of a sample profile go, a tree at a time. A tree is valid only during the
 * call, which may change it. Its samples and fields are in the file's order.
 */
struct tree_sink {
	struct name_pool *names; /* the reader keeps the trees' names here */
	void (*take)(void *context, struct type type, struct frame *root);
	void *context;
};

/* The reading of one input. */
struct import {
	struct source *source;	/* open, with its first bytes already read */
	const char *path_below; /* the input's path below its operand; NULL for standard input */
	const struct read_options *options;
	struct sink sink;	/* where the records go */
	struct tree_sink trees; /* if it is zeros, each frame goes to the sink as a record */
	struct error *error; /* the reader names the place in the file; its caller names the file */
	struct arena arena;  /* the reader's scratch memory, which is freed when it returns */
	uint64_t version;    /* the reader sets this to the file's version, if it has one */
	struct recurring *salvaged; /* counts and warns of the damaged records that were left out */
	uint32_t *heap_inputs;	    /* how many heap profiles have been read, for --heap-order */
	bool is_one_of_several;	    /* the output has the records of other inputs too */
	bool allow_empty;	    /* a file of no bytes is not an error */
	const char *empty_advice;   /* what to append to that error otherwise, or NULL */
};

/* A reader emits only records that it has checked, and the format record before the others. */
static inline void
import_emit(const struct import *import, struct record *record)
{
	sink_emit(import->sink, record);
}

/*
 * Emits the format record, which gives the type of the profile. llvm is the oldest release that
 * writes such a file, or 0 if that is not known. flags ends in NULL, or is NULL.
 */
void import_format(const struct import *import, struct type type, unsigned llvm,
		   const char *const *flags);

/* Emits a "#file" comment under --each, and otherwise does nothing. */
void import_note(const struct import *import, const char *format, ...) PRINTF_LIKE(2, 3);

/*
 * A reader calls this when one record is bad but the next can still be found. When salvaging, it
 * turns the error into a warning and returns true, unless the fault is not in the file itself. A
 * reader that simply fails loses only the records that it had not yet emitted.
 */
bool import_salvage(const struct import *import);

/* Reads the rest of the input, and returns a cursor over all of it. */
struct cursor import_slurp(const struct import *import, const char *section);

#endif
