/*
 * The kinds of problem that llvm-profdata has a message for. Scripts match those messages, so under
 * prof-llvm an error starts with LLVM's phrase, and our own place and cause follow it.
 */
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include <stdbool.h>

enum problem {
	PROBLEM_NONE, /* LLVM has no phrase for it, or has the same one as we do */

	/* Reading instrumentation and heap profiles. */
	PROBLEM_UNRECOGNIZED,
	PROBLEM_BAD_MAGIC,
	PROBLEM_BAD_HEADER,
	PROBLEM_VERSION,
	PROBLEM_RAW_VERSION,
	PROBLEM_HASH_TYPE,
	PROBLEM_CUT,
	PROBLEM_TOO_LARGE,
	PROBLEM_UNCOMPRESS,
	PROBLEM_MALFORMED,
	PROBLEM_NEXT_HEADER_CUT,
	PROBLEM_BINARY_ID_CUT,
	PROBLEM_BINARY_ID_EMPTY,
	PROBLEM_BAD_HASH,
	PROBLEM_BAD_COUNTER_COUNT,
	PROBLEM_NO_COUNTERS,
	PROBLEM_BAD_COUNTER,
	PROBLEM_BAD_BITMAP_SIZE,
	PROBLEM_BAD_BITMAP_BYTE,
	PROBLEM_EMPTY_NAME,
	PROBLEM_COUNTERS_START_BEFORE,
	PROBLEM_COUNTERS_START_AFTER,
	PROBLEM_COUNTERS_END_AFTER,
	PROBLEM_HUGE_COUNTER,

	/* Matching a profile with its program. */
	PROBLEM_NEEDS_CORRELATION,
	PROBLEM_CORRELATION,
	PROBLEM_NOT_AN_OBJECT,
	PROBLEM_HEAP_NEEDS_BINARY,
	PROBLEM_HEAP_WRONG_BINARY,

	/* Reading sample profiles. */
	PROBLEM_SAMPLE_UNRECOGNIZED,
	PROBLEM_SAMPLE_VERSION,
	PROBLEM_SAMPLE_CUT,
	PROBLEM_SAMPLE_UNCOMPRESS,
	PROBLEM_SAMPLE_MALFORMED,
	PROBLEM_SAMPLE_NAME_TABLE,
	PROBLEM_SAMPLE_HEADER_LINE,
	PROBLEM_SAMPLE_BODY_LINE,

	/* Merging. */
	PROBLEM_COUNTER_MISMATCH,
	PROBLEM_BITMAP_MISMATCH,
	PROBLEM_VALUE_SITE_MISMATCH,
	PROBLEM_SAMPLE_HASH_MISMATCH,
	PROBLEM_OVERFLOW,
	PROBLEM_SAMPLE_OVERFLOW,
	PROBLEM_MIXED_INSTRUMENTATION,
	PROBLEM_MIXED_CONTEXTS,
	PROBLEM_MIXED_PROBES,
	PROBLEM_NOTHING_MERGED,
	PROBLEM_REMAPPING_LINE,

	/* Writing and reporting. */
	PROBLEM_OUTPUT_FORMAT,
	PROBLEM_TERMINAL,
	PROBLEM_SIZE_LIMIT,
	PROBLEM_SYMBOL_LIST_LOST,
	PROBLEM_NEEDS_EXTBINARY,
	PROBLEM_NO_SECTIONS,
	PROBLEM_TEST_TRACES,

	/* The command line. */
	PROBLEM_NO_COMMAND,
	PROBLEM_UNKNOWN_COMMAND,
	PROBLEM_UNKNOWN_OPTION,
	PROBLEM_MISSING_VALUE,
	PROBLEM_BAD_NUMBER,
	PROBLEM_BAD_SWITCH,
	PROBLEM_BAD_CHOICE,
	PROBLEM_TOO_MANY_OPERANDS,
	PROBLEM_TOO_FEW_OPERANDS,
	PROBLEM_NO_INPUTS,
	PROBLEM_NOTHING_TO_SHOW,
	PROBLEM_OUTPUT_IS_INPUT,
	PROBLEM_FUNCTION_IGNORED,
	PROBLEM_REPORT_FORMAT,
	PROBLEM_JSON_OF_SOME,
	PROBLEM_SUPPLEMENT_KIND,
	PROBLEM_TWO_CORRELATIONS,
	PROBLEM_CORRELATE_WHERE,

	PROBLEM_COUNT
};

/* What llvm-profdata puts before a phrase. */
enum phrase_frame {
	FRAME_FILE,	 /* "error: FILE: " or "warning: FILE: "; the file is optional */
	FRAME_FILE_LINE, /* "error: FILE:", and the phrase starts with the line's number */
	FRAME_NO_FILE,	 /* "error: " */
	FRAME_WARNING,	 /* "warning: FILE: ", although the command then fails */
	FRAME_BARE,	 /* "FILE: FUNCTION: " */
	FRAME_USAGE,	 /* the program's name */
};

struct phrase {
	/* Each % stands for a word of the message's details, and @ for the program's name. */
	const char *text;
	const char *hint; /* a line that follows the message, or NULL */
	enum phrase_frame frame;
	bool says_all; /* our own text would only repeat it, and is left out */
};

extern const struct phrase llvm_phrases[]; /* indexed by enum problem */

#endif
