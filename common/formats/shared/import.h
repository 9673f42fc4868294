/* What a format's reader is given, and what it does with its records. */
#ifndef FORMATS_SHARED_IMPORT_H
#define FORMATS_SHARED_IMPORT_H

#include "base/cursor.h"
#include "base/diag.h"
#include "formats/shared/heap-options.h"
#include "formats/shared/sample-options.h"
#include "io/source.h"
#include "stream/writer.h"

struct format;

struct read_options {
	bool each;   /* keep the file's own order and duplicates, and add #file lines */
	bool verify; /* also check what merely restates the records: name hashes, summaries */
	bool is_one_of_many;	/* so the order that suits a merge is better than the file's */
	bool salvage;		/* go on past a damaged record */
	bool salvages_counters; /* do so only for a raw function that has an impossible counter */
	bool as_llvm; /* in raw files, pass over nameless records and name no other module's targets
		       */
	struct sample_read_options sample;
	struct heap_read_options heap;
};

struct import {
	struct source *source; /* open, with its first bytes in the window */
	const struct read_options *options;
	struct sink sink;
	struct error *error; /* names the place, but not the file */
	struct arena arena;  /* for the reader; freed after it */
	uint64_t version;    /* of the format, for the reader to set if it has one */
	struct recurring *salvaged;
	uint32_t *heap_inputs; /* how many have been read; needed only for --heap-order */
	bool allow_empty;
	const char *empty_advice; /* ends the error about an empty file; or NULL */
};

/* Runs the format's reader, and frees what that leaves. */
bool import_read(struct import *import, const struct format *format);

/* Only sound records may be put, and a format record comes before those it describes. */
static inline void
import_emit(const struct import *import, struct record *record)
{
	sink_emit(import->sink, record);
}

/* llvm is the oldest release that writes such a file, or 0. flags ends in NULL, or is NULL. */
void import_format(const struct import *import, struct type type, unsigned llvm,
		   const char *const *flags);

/* Puts a "#file" comment, if each record is wanted. */
void import_note(const struct import *import, const char *format, ...) PRINTF_LIKE(2, 3);

/*
 * For when one record is bad and the next can still be found. When salvaging, reports the error,
 * clears it and returns true, unless it is elsewhere. (A reader that just fails loses only what it
 * had not yet put.)
 */
bool import_salvage(const struct import *import);

/* Reads the rest of the input, and returns a cursor over all of it. */
struct cursor import_slurp(const struct import *import, const char *section);

#endif
