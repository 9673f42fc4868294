/* The options of prof-parse and prof-fmt that concern sample profiles. */
#ifndef FORMATS_SHARED_SAMPLE_OPTIONS_H
#define FORMATS_SHARED_SAMPLE_OPTIONS_H

#include "base/options.h"

struct sample_read_options {
	bool is_fs, no_symbols;
	int fs_pass;	      /* an index of fs_pass_words */
	uint64_t max_symbols; /* or 0 */
};

struct sample_write_options {
	bool compress, md5, split, partial, vtable_types;
	const char *symbols;
	uint64_t extbinary_version; /* or 0 */
	uint64_t gcc_version;	    /* or 0 */
	bool context_summary;
	bool show_symbols, show_sections;
};

extern const char *const fs_pass_words[];

/* Rows for a table of options. The structs start zeroed. */
/* clang-format off */
#define SAMPLE_READ_OPTIONS(o) \
	OPT_FLAG(0, "fs", &(o)->is_fs, "sample text and binary have flow-sensitive discriminators"), \
	OPT_CHOICE(0, "fs-pass", "PASS", &(o)->fs_pass, fs_pass_words, \
		   "with --fs, clear the discriminator bits of later passes"), \
	OPT_FLAG(0, "no-symbols", &(o)->no_symbols, "leave out symbol lists"), \
	OPT_NUMBER(0, "max-symbols", "N", &(o)->max_symbols, 1, UINT64_MAX, \
		   "read only the first N of a symbol list")

/* The options that affect the size of a file. */
#define SAMPLE_FILE_OPTIONS(o) \
	OPT_FLAG(0, "compress", &(o)->compress, "extbinary: compress every section"), \
	OPT_FLAG(0, "md5", &(o)->md5, "extbinary: hold names as their MD5s"), \
	OPT_FLAG(0, "split", &(o)->split, "extbinary: put functions without inlinees apart"), \
	OPT_FLAG(0, "mark-partial", &(o)->partial, "extbinary: absent functions are not cold"), \
	OPT_FLAG(0, "vtable-types", &(o)->vtable_types, "extbinary: keep vtable types under --first"), \
	OPT_STRING(0, "symbols", "FILE", &(o)->symbols, "extbinary: add its lines to the symbol list"), \
	OPT_NUMBER(0, "extbinary-version", "V", &(o)->extbinary_version, 103, 104, \
		   "extbinary: 103, or 104 for LLVM 23 and later"), \
	OPT_NUMBER(0, "gcc-version", "V", &(o)->gcc_version, 1, 704, \
		   "gcc: 1 up to GCC 11, 2 up to 15, 3 for 16, or 704 for LLVM"), \
	OPT_FLAG(0, "context-summary", &(o)->context_summary, \
		 "summarise each context apart from its function's others")

#define SAMPLE_WRITE_OPTIONS(o) \
	SAMPLE_FILE_OPTIONS(o), \
	OPT_FLAG(0, "symbol-list", &(o)->show_symbols, "show a sample profile's symbol list"), \
	OPT_FLAG(0, "sections", &(o)->show_sections, "show only the sections of an extbinary file")
/* clang-format on */

#endif
