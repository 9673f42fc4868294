/*
 * The stream's vocabulary: the kinds of record and the tags of fields. Parsing, printing and
 * summing are driven by these tables, so a new kind or tag is a row here and in prof-stream(5).
 */
#ifndef STREAM_SCHEMA_H
#define STREAM_SCHEMA_H

#include "base/buf.h"

enum family { FAMILY_NONE, FAMILY_INSTR, FAMILY_SAMPLE, FAMILY_HEAP, FAMILY_COUNT };

enum kind {
	KIND_COMMENT, /* its key is the whole line */
	KIND_FE,
	KIND_IR,
	KIND_CS,
	KIND_SAMPLE,
	KIND_CONTEXT,
	KIND_HEAP,
	/* Facts about a whole profile. Their name is "-", and they have no heat or counts. */
	KIND_FORMAT,
	KIND_BINARY_ID,
	KIND_TRACE,
	KIND_TRACES_DROPPED,
	KIND_SYMBOL,
	KIND_SOURCE, /* what GCC's sample profiles say of a function, apart from its counts */
	KIND_VTABLE,
	KIND_HEAP_CALL, /* a call site that no allocation context implies */
	KIND_HEAP_DATA, /* a variable or string literal that was accessed */
	KIND_HEAP_COLD, /* one that is known not to have been */
	KIND_COUNT
};

/* In the order in which they are written. */
enum suffix {
	SUFFIX_ENTRY = 1 << 0,
	SUFFIX_LOOP = 1 << 1,
	SUFFIX_BYTE = 1 << 2,
	SUFFIX_ENTRY_ONLY = 1 << 3,
	SUFFIX_PROBE = 1 << 4,
	SUFFIX_FS = 1 << 5,
	SUFFIX_PREINLINED = 1 << 6,
	SUFFIX_PARTIAL = 1 << 7,
};

/* Column 2. */
struct type {
	uint8_t kind;
	uint8_t suffixes;
};

/* In the order in which they are written. */
enum tag {
	TAG_LLVM,
	TAG_FLAG,
	TAG_PSEUDO,
	TAG_BITMAP,
	TAG_SITES, /* and one more for each further kind of value */
	TAG_SITES_MEMOP,
	TAG_SITES_VTABLE,
	TAG_ICALL, /* the kinds of value, in LLVM's numbering */
	TAG_MEMOP,
	TAG_VTABLE,
	TAG_UNIFORMITY, /* a GPU measured whether its threads ran each counter together */
	TAG_DIVERGENT,	/* a counter where they did not */
	TAG_HEAD,
	TAG_CALL,
	TAG_TYPE,
	TAG_ATTR,
	TAG_CFG,
	TAG_OWNER,
	TAG_NO_CALLS,
	TAG_CALLEE,
	TAG_ACCESSES,
	TAG_AT,
	TAG_WEIGHT,
	TAG_TIMES,
	TAG_ORDER,
	TAG_FILE,
	TAG_FIRST_SAMPLED,
	TAG_USER,
	TAG_COUNT
};

enum { VALUE_KINDS = 3 };
enum { PSEUDO_WARM = 1, PSEUDO_HOT };

/* The counts of a mem record. Those that are left off are 0, and a histogram may follow them. */
enum block_number {
	BLOCK_ALLOCATIONS,
	BLOCK_BYTES,
	BLOCK_LIFETIME,
	BLOCK_LIFETIME_DENSITY,
	BLOCK_BRIEF, /* how many a compiler needs */
	BLOCK_ACCESSES = BLOCK_BRIEF,
	BLOCK_MIN_ACCESSES,
	BLOCK_MAX_ACCESSES,
	BLOCK_MIN_BYTES,
	BLOCK_MAX_BYTES,
	BLOCK_ALLOCATED_AT,
	BLOCK_FREED_AT,
	BLOCK_MIN_LIFETIME,
	BLOCK_MAX_LIFETIME,
	BLOCK_ALLOCATING_CPU,
	BLOCK_FREEING_CPU,
	BLOCK_MIGRATIONS,
	BLOCK_OVERLAPS,
	BLOCK_SAME_ALLOCATING_CPU,
	BLOCK_SAME_FREEING_CPU,
	BLOCK_DATA_TYPE,
	BLOCK_DENSITY,
	BLOCK_MIN_DENSITY,
	BLOCK_MAX_DENSITY,
	BLOCK_MIN_LIFETIME_DENSITY,
	BLOCK_MAX_LIFETIME_DENSITY,
	BLOCK_HISTOGRAM_SIZE,
	BLOCK_HISTOGRAM_ADDRESS,
	BLOCK_FULL
};

/* What a key, or the last part of a field, holds. */
enum text_form {
	TEXT_NONE, /* as a key, "." */
	TEXT_NAME,
	TEXT_NAMES,  /* with commas between, or "-" */
	TEXT_PATH,   /* see stream/path.h */
	TEXT_HASH,   /* kept as a number */
	TEXT_HASHES, /* with commas between */
	TEXT_SIZE,   /* kept as a number */
	TEXT_HEX,    /* whole bytes */
	TEXT_TYPE,   /* kept as a type */
	TEXT_WORD,   /* anything */
};

enum counts_form {
	COUNTS_NONE,	 /* a fact */
	COUNTS_COUNTERS, /* they add, and their number is part of the shape */
	COUNTS_SAMPLES,	 /* LOC:COUNT pairs */
	COUNTS_BLOCK,	 /* numbers that are part of the identity */
};

struct kind_schema {
	struct span name;
	enum family family;
	enum text_form key;
	enum counts_form counts;
	const char *steps; /* for a path: the marks that may lead a step, with ' ' for none */
	unsigned suffixes; /* those allowed */
	uint32_t tags;	   /* those allowed, a bit each; any record may have TAG_USER */
};

/* What becomes of two fields that agree in tag, place and text. */
enum sum_rule { SUM_KEEP, SUM_ADD, SUM_OR, SUM_MAX, SUM_OR_TEXT };

/* What a field contributes to its record's shape. A shaping field occurs once at most. */
enum shape_rule { SHAPE_NONE, SHAPE_PRESENCE, SHAPE_LENGTH, SHAPE_WHOLE };

/* A field is written TAG[:PLACE][:VALUE][:TEXT]. */
struct tag_schema {
	struct span name;
	bool has_place, has_value;
	bool zero_is_absent;
	bool one_is_default; /* a record that may have the field always has it */
	enum text_form text;
	enum sum_rule sum;
	enum shape_rule shape;
	const char *const *words; /* the spellings of values 1, 2, ..., ending in NULL */
};

extern const struct kind_schema kind_schemas[KIND_COUNT];
extern const struct tag_schema tag_schemas[TAG_COUNT];

static inline const struct kind_schema *
schema_of(struct type type)
{
	return &kind_schemas[type.kind];
}

static inline bool
type_equal(struct type a, struct type b)
{
	return a.kind == b.kind && a.suffixes == b.suffixes;
}

bool type_parse(struct span text, struct type *type);

enum { TYPE_MAX = 48 }; /* bytes in a type's text, with a NUL */

/* Writes no NUL, and returns the end. */
char *type_print(char *to, struct type type);

/* For messages: type_name(type).text */
struct type_name {
	char text[TYPE_MAX];
} type_name(struct type type);

/* "instrumentation", "sample" or "heap". */
const char *family_name(enum family family);

#endif
