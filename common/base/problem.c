/* llvm-profdata's phrases. They are part of its interface, so each is spelt exactly as there. */
#include "base/problem.h"

#include "base/compiler.h"

#define MALFORMED "malformed instrumentation profile data"
#define SAME_BINARY \
	"Make sure that all profile data to be merged is generated from the same binary."
#define PHRASE(problem, ...) [PROBLEM_##problem] = {.text = __VA_ARGS__}

/* clang-format off */
const struct phrase llvm_phrases[] = {
	PHRASE(NONE, NULL),

	PHRASE(UNRECOGNIZED, "unrecognized instrumentation profile encoding format",
	       .hint = "note: Perhaps you forgot to use the --sample or --memory option?"),
	PHRASE(BAD_MAGIC, "invalid instrumentation profile data (bad magic)"),
	PHRASE(BAD_HEADER, "invalid instrumentation profile data (file header is corrupt)"),
	PHRASE(VERSION, "unsupported instrumentation profile format version"),
	PHRASE(RAW_VERSION, "raw profile version mismatch: "
	       "Profile uses raw profile format version = %; expected version = %",
	       .hint = "PLEASE update this tool to version in the raw profile, "
		       "or regenerate raw profile with expected version."),
	PHRASE(HASH_TYPE, "unsupported instrumentation profile hash type"),
	PHRASE(CUT, "truncated profile data"),
	PHRASE(TOO_LARGE, "too much profile data"),
	PHRASE(UNCOMPRESS, "failed to uncompress data (zlib)"),
	PHRASE(MALFORMED, MALFORMED),
	PHRASE(NEXT_HEADER_CUT, MALFORMED ": not enough space for another header"),
	PHRASE(BINARY_ID_CUT, MALFORMED ": not enough data to read binary id data"),
	PHRASE(BINARY_ID_EMPTY, MALFORMED ": binary id length is 0"),
	PHRASE(BAD_HASH, MALFORMED ": function hash is not a valid integer"),
	PHRASE(BAD_COUNTER_COUNT, MALFORMED ": number of counters is not a valid integer"),
	PHRASE(NO_COUNTERS, MALFORMED ": number of counters is zero"),
	PHRASE(BAD_COUNTER, MALFORMED ": count is invalid"),
	PHRASE(BAD_BITMAP_SIZE, MALFORMED ": number of bitmap bytes is not a valid integer"),
	PHRASE(BAD_BITMAP_BYTE, MALFORMED ": bitmap byte is not a valid integer"),
	PHRASE(EMPTY_NAME, MALFORMED ": symbol name is empty"),
	PHRASE(COUNTERS_START_BEFORE, MALFORMED ": counter offset % is negative"),
	PHRASE(COUNTERS_START_AFTER,
	       MALFORMED ": counter offset % is greater than the maximum counter offset %"),
	PHRASE(COUNTERS_END_AFTER,
	       MALFORMED ": number of counters % is greater than the maximum number of counters %"),
	PHRASE(HUGE_COUNTER, "excessively large counter value suggests corrupted profile data: %"),

	PHRASE(NEEDS_CORRELATION, "debug info/binary for correlation is required"),
	PHRASE(CORRELATION, "unable to correlate profile"),
	PHRASE(NOT_AN_OBJECT, "The file was not recognized as a valid object file"),
	PHRASE(HEAP_NEEDS_BINARY, "Path to profiled binary is empty, "
	       "expected binary with one of the following build ids: BuildId: %"),
	PHRASE(HEAP_WRONG_BINARY, "No matching executable segments found in binary %"),

	PHRASE(SAMPLE_UNRECOGNIZED, "Unrecognized sample profile encoding format"),
	PHRASE(SAMPLE_VERSION, "Unsupported sample profile format version"),
	PHRASE(SAMPLE_CUT, "Truncated profile data"),
	PHRASE(SAMPLE_UNCOMPRESS, "Uncompress failure"),
	PHRASE(SAMPLE_MALFORMED, "Malformed sample profile data"),
	PHRASE(SAMPLE_NAME_TABLE, "Truncated function name table"),
	PHRASE(SAMPLE_HEADER_LINE, "%: Expected 'mangled_name:NUM:NUM', found %",
	       .frame = FRAME_FILE_LINE),
	PHRASE(SAMPLE_BODY_LINE, "%: Expected 'NUM[.NUM]: NUM[ mangled_name:NUM]*', found %",
	       .frame = FRAME_FILE_LINE),

	PHRASE(COUNTER_MISMATCH, "function basic block count change detected (counter mismatch)",
	       .frame = FRAME_BARE, .hint = SAME_BINARY),
	PHRASE(BITMAP_MISMATCH, "function bitmap size change detected (bitmap size mismatch)",
	       .frame = FRAME_BARE),
	PHRASE(VALUE_SITE_MISMATCH, "function value site count change detected (counter mismatch)",
	       .frame = FRAME_BARE, .hint = SAME_BINARY),
	PHRASE(SAMPLE_HASH_MISMATCH, "Function hash mismatch", .frame = FRAME_BARE),
	PHRASE(OVERFLOW, "counter overflow", .frame = FRAME_BARE),
	PHRASE(SAMPLE_OVERFLOW, "Counter overflow", .frame = FRAME_BARE),
	PHRASE(MIXED_INSTRUMENTATION, "Merge IR generated profile with Clang generated profile.",
	       .frame = FRAME_WARNING),
	PHRASE(MIXED_CONTEXTS, "cannot merge CS profile with non-CS profile", .frame = FRAME_NO_FILE),
	PHRASE(MIXED_PROBES, "cannot merge probe-based profile with non-probe-based profile",
	       .frame = FRAME_NO_FILE),
	PHRASE(NOTHING_MERGED, "no profile can be merged"),
	PHRASE(REMAPPING_LINE, "unexpected line in remapping file",
	       .hint = "note: expected 'old_symbol new_symbol'"),

	PHRASE(OUTPUT_FORMAT, "unknown format is specified"),
	PHRASE(TERMINAL, "cannot write a non-text format profile to the terminal"),
	PHRASE(SIZE_LIMIT, "Too much profile data"),
	PHRASE(SYMBOL_LIST_LOST, "Profile Symbol list is not empty but the output format is not "
	       "ExtBinary format. The list will be lost in the output.", .says_all = true),
	PHRASE(NEEDS_EXTBINARY, "-% is ignored. Specify -extbinary to enable it"),
	PHRASE(NO_SECTIONS, "-show-sec-info-only is only supported for sample profile in extbinary "
	       "format and is ignored for other formats.", .says_all = true),
	PHRASE(TEST_TRACES, "--num-test-traces must be smaller than the total number of traces: "
	       "expected: < %, actual: %", .says_all = true),

	PHRASE(NO_COMMAND, ": No subcommand specified! Run @ --help for usage.", .frame = FRAME_USAGE),
	PHRASE(UNKNOWN_COMMAND, ": Unknown subcommand '%'.  Try: '@ --help'", .frame = FRAME_USAGE),
	PHRASE(UNKNOWN_OPTION, ": Unknown command line argument '%'.  Try: '@ --help'",
	       .frame = FRAME_USAGE, .says_all = true),
	PHRASE(MISSING_VALUE, ": for the --% option: requires a value!", .frame = FRAME_USAGE,
	       .says_all = true),
	PHRASE(BAD_NUMBER, ": for the --% option: '%' value invalid for uint argument!",
	       .frame = FRAME_USAGE),
	PHRASE(BAD_SWITCH, ": for the --% option: '%' is invalid value for boolean argument!",
	       .frame = FRAME_USAGE),
	PHRASE(BAD_CHOICE, ": for the --% option: Cannot find option named '%'!",
	       .frame = FRAME_USAGE),
	PHRASE(TOO_MANY_OPERANDS, ": Too many positional arguments specified!", .frame = FRAME_USAGE),
	PHRASE(TOO_FEW_OPERANDS, ": Not enough positional command line arguments specified!",
	       .frame = FRAME_USAGE),
	PHRASE(NO_INPUTS, "no input files specified. See @ merge -help", .says_all = true),
	PHRASE(NOTHING_TO_SHOW, "the positional argument '<profdata-file>' is required unless "
	       "'--debug-info' is provided"),
	PHRASE(OUTPUT_IS_INPUT, " show: Input file name cannot be the same as the output file name!",
	       .frame = FRAME_USAGE),
	PHRASE(FUNCTION_IGNORED, "-function argument ignored: showing all functions"),
	PHRASE(REPORT_FORMAT, "% output is not supported for %", .says_all = true),
	PHRASE(JSON_OF_SOME, "the JSON format is supported only when all functions are to be printed",
	       .says_all = true),
	PHRASE(SUPPLEMENT_KIND, "-supplement-instr-with-sample can only work with -instr."),
	PHRASE(TWO_CORRELATIONS,
	       "Expected only one of -debug-info, -binary-file, -debuginfod or -debug-file-directory"),
	PHRASE(CORRELATE_WHERE,
	       "Expected --debuginfod or --debug-file-directory when --correlate is provided"),
};
/* clang-format on */
_Static_assert(COUNT_OF(llvm_phrases) == PROBLEM_COUNT, "the last problem needs a phrase");
