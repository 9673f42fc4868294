/*
 * The stream's vocabulary: families of profile, kinds of record, their suffixes, and the tags of
 * fields. Each has one list, in a .def file, from which both its enum and its table are made.
 * Parsing, printing and summing are driven by these tables.
 */
#ifndef STREAM_SCHEMA_H
#define STREAM_SCHEMA_H

#include "base/buf.h"

/* clang-format off */
enum family {
	FAMILY_NONE,
#define FAMILY(id, ...) id,
#include "stream/families.def"
#undef FAMILY
	FAMILY_COUNT
};

enum kind {
#define KIND(id, ...) id,
#include "stream/kinds.def"
#undef KIND
	KIND_COUNT
};

enum suffix_position {
#define SUFFIX(id, word) id##_POSITION,
#include "stream/suffixes.def"
#undef SUFFIX
	SUFFIX_COUNT
};

/* Each suffix is a bit, so that a type can have several. */
enum suffix {
#define SUFFIX(id, word) id = 1 << id##_POSITION,
#include "stream/suffixes.def"
#undef SUFFIX
};

enum tag {
#define TAG(id, ...) id,
#include "stream/tags.def"
#undef TAG
	TAG_COUNT
};
/* clang-format on */

/* Sets of families. */
#define FAMILY_BIT(family) (1U << (family))
#define ANY_FAMILY (FAMILY_BIT(FAMILY_COUNT) - FAMILY_BIT(FAMILY_NONE + 1))

/* A record's second column. */
struct type {
	uint16_t kind;
	uint16_t suffixes;
};

/* Value profiling has three kinds: call targets, sizes of memory operations, and vtables. */
enum { VALUE_KINDS = 3 };

/* The values of a pseudo field, which stands for counters that prof-supplement has replaced. */
enum { PSEUDO_WARM = 1, PSEUDO_HOT };

_Static_assert(KIND_COMMENT == 0, "a zeroed record is a comment");
_Static_assert(KIND_COUNT <= 32, "a set of kinds is an unsigned");
_Static_assert(KIND_FE < KIND_IR && KIND_IR < KIND_CS, "a sum of types takes the larger kind");
_Static_assert(SUFFIX_COUNT <= 16, "struct type has 16 bits for suffixes");
_Static_assert(TAG_ICALL == TAG_SITES + VALUE_KINDS && TAG_VTABLE == TAG_ICALL + VALUE_KINDS - 1,
	       "the tags of sites and of values are found by adding the kind of value");

/*
 * The counts of a mem record, which are the members of MemProf's MemInfoBlock. Those that are left
 * off the end are 0, and an access histogram may follow them.
 */
enum block_number {
	BLOCK_ALLOCATIONS,
	BLOCK_BYTES,
	BLOCK_LIFETIME,
	BLOCK_LIFETIME_DENSITY,
	BLOCK_BRIEF, /* a compiler uses only the numbers before this */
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
	TEXT_NONE, /* nothing; as a key it is written "." */
	TEXT_NAME,
	TEXT_NAMES,  /* names with commas between, or "-" for none */
	TEXT_PATH,   /* see stream/path.h */
	TEXT_HASH,   /* "h" and 16 digits, held in the record as a number */
	TEXT_HASHES, /* such hashes with commas between, held as text */
	TEXT_SIZE,   /* a decimal number, held in the field's size */
	TEXT_LINE,   /* a line number, kept as text */
	TEXT_HEX,    /* bytes, as two hexadecimal digits each */
	TEXT_TYPE,   /* a type, held in the record's described */
	TEXT_WORD,   /* any text without blanks */

	/* The keys of address records. See stream/address.h. */
	TEXT_OFFSET,
	TEXT_OFFSET_PAIR,
	TEXT_STACK,
};

/* What a record's fifth column holds. */
enum counts_form {
	COUNTS_NONE,	 /* nothing, since the record is a fact about the whole profile */
	COUNTS_COUNTERS, /* counters, which add only to as many other counters */
	COUNTS_SAMPLES,	 /* PLACE:COUNT pairs, which add place by place */
	COUNTS_BLOCK,	 /* a heap block, whose numbers must be equal for records to add */
	COUNTS_HEAT,	 /* "-", since the heat is the only count */
};

struct family_schema {
	const char *name;	  /* for messages */
	const char *unit;	  /* of its weights, in the plural */
	enum kind representative; /* stands for the whole family in a format record's identity */
	unsigned mixes_with;	  /* the other families that may be in one profile with it */
};

struct kind_schema {
	struct span name;
	enum family family;
	enum text_form key;
	enum counts_form counts;
	unsigned suffixes; /* the suffixes that it may have */
	const char *steps; /* the characters that may start a step of its path; ' ' is none */
	/*
	 * The tags that it may have, ending in TAG_USER, which any may; NULL if it has no others.
	 */
	const enum tag *tags;
	bool has_defaults; /* one of those has one_is_default */
	bool has_fraction; /* a billionths field multiplies its counts */
};

/* What becomes of two fields that agree in tag, place and text. */
enum sum_rule { SUM_KEEP, SUM_ADD, SUM_OR, SUM_MAX, SUM_MIN, SUM_OR_TEXT };

/*
 * Two records of one function add up only if they have the same shape: as many counters, and fields
 * that agree by this rule. A field that is part of the shape occurs at most once in a record.
 */
enum shape_rule {
	SHAPE_NONE,
	SHAPE_PRESENCE,
	SHAPE_LENGTH,
	SHAPE_VERSION, /* the length, and the text before the first comma */
	SHAPE_WHOLE,
};

/* A field is written TAG[:PLACE][:VALUE][:TEXT]. */
struct tag_schema {
	struct span name;
	bool has_place, has_value;
	bool zero_is_absent; /* a value of 0 is the same as no field */
	bool one_is_default; /* a missing field is read as one whose value is 1 */
	enum text_form text;
	enum sum_rule sum;
	enum shape_rule shape;
	const char *const *words; /* the spellings of values 1, 2, ..., ending in NULL */
};

extern const struct family_schema family_schemas[FAMILY_COUNT];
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

bool type_allows_tag(struct type type, enum tag tag);

bool type_parse(struct span text, struct type *type);

/* The most bytes in a type's text, with a NUL. */
/* clang-format off */
enum {
	KIND_NAME_MAX = 16,
	TYPE_MAX = KIND_NAME_MAX + sizeof(
#define SUFFIX(id, word) "+" word
#include "stream/suffixes.def"
#undef SUFFIX
	)
};
/* clang-format on */

/* Writes the type's text without a NUL, and returns the end of it. */
char *type_print(char *to, struct type type);

/* A type's text as a string, for messages: type_name(type).text */
struct type_name {
	char text[TYPE_MAX];
} type_name(struct type type);

static inline const char *
family_name(enum family family)
{
	return family_schemas[family].name;
}

/* Whether records of the two families may be in one profile. */
static inline bool
families_mix(enum family a, enum family b)
{
	return a == b || family_schemas[a].mixes_with & FAMILY_BIT(b);
}

/* The values of --kind, ending in NULL: each family's word, and "pgo" for counters or samples. */
extern const char *const family_words[];

/* The families that the word at this index allows. The index -1, for no --kind, allows all. */
unsigned families_of_word(int word);

#endif
