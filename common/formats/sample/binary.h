/* What LLVM's binary and extbinary formats have in common. Numbers are LEB128 unless noted. */
#ifndef FORMATS_SAMPLE_BINARY_H
#define FORMATS_SAMPLE_BINARY_H

#include "formats/sample/reader.h"
#include "formats/sample/writer.h"

#define SAMPLE_MAGIC UINT64_C(0x5350524f46343200) /* "SPROF42", and one of these: */
enum { MAGIC_COMPACT = 2, MAGIC_EXTBINARY = 4, MAGIC_BINARY = 0xff };
enum { SAMPLE_VERSION = 103 };

struct stored_summary {
	uint64_t total, max_count, max_function_count, counts, functions;
	struct summary_entry *entries;
	size_t nentries;
};

struct binary_reader {
	struct sample_reader r;
	struct span *names;
	size_t nnames;
	bool has_types;
	struct stored_summary summary;
	struct tree_sum copy; /* of the functions, when the summary is to be checked */
};

/* The last byte of the magic number, or 0 if there is none. */
unsigned sample_magic(struct span head);

/* Takes the magic number and the version. */
void read_version(struct import *import, struct cursor *c, uint64_t newest);

/* Call it before any function is read, and finish with binary_reader_finish. */
void read_summary(struct binary_reader *b, struct cursor *c);

enum name_form { NAMES_TEXT, NAMES_MD5_LEB, NAMES_MD5_FIXED };

void read_names(struct binary_reader *b, struct cursor *c, uint64_t count, enum name_form form);

/* An index below count, or 0 and an error. */
size_t read_index(struct cursor *c, size_t count, const char *table);

struct span read_name(const struct binary_reader *b, struct cursor *c);
uint64_t read_place(struct cursor *c);

/* Reads what follows a function's name into the function that has been started. */
void read_tree(struct binary_reader *b, struct cursor *c);

/* Checks the summary if that is wanted, and returns whether all went well. */
bool binary_reader_finish(struct binary_reader *b);

#endif
