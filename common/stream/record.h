/*
 * One line of the stream, parsed. A record does not own its text, counts or fields: they belong to
 * the reader or table that made it.
 */
#ifndef STREAM_RECORD_H
#define STREAM_RECORD_H

#include "base/arena.h"
#include "stream/schema.h"

/* Where instrumentation counters saturate: LLVM gives the two values above other meanings. */
#define COUNTER_MAX (UINT64_MAX - 2)

/* The text "0,0,0,0," as a little-endian word. */
#define FOUR_ZEROS UINT64_C(0x2c302c302c302c30)

/* Set in the hash of a context-sensitive IR record. */
#define HASH_CS_BIT (UINT64_C(1) << 60)

/*
 * A place is written MAJOR[.MINOR], and places sort as numbers. In a sample profile it is a line
 * offset and a discriminator. For a value it is the site, and how many times the file had already
 * listed that value there: every target that has no name is the value 0, yet they are distinct.
 */
static inline uint64_t
place_of(uint32_t major, uint32_t minor)
{
	return (uint64_t)major << 32 | minor;
}

static inline uint32_t
place_major(uint64_t place)
{
	return (uint32_t)(place >> 32);
}

static inline uint32_t
place_minor(uint64_t place)
{
	return (uint32_t)place;
}

struct sample {
	uint64_t place, count;
};

/* The parts that the tag's schema does not call for are zero. */
struct field {
	uint64_t place;
	uint64_t value;
	uint64_t size;	  /* of a memory operation */
	struct span text; /* for TAG_USER, the whole field */
	enum tag tag;
	uint32_t rank; /* scratch space for code that sorts fields */
};

struct record {
	struct span name;
	struct span key; /* unless the schema keeps it as a hash or a type */
	uint64_t hash;
	uint64_t heat; /* not kept for counters: see record_heat */
	union {
		uint64_t *counts;
		struct sample *samples;
	};
	struct field *fields; /* in the order of their tags */
	uint32_t ncounts;     /* of counts or of samples, whichever its kind has */
	uint32_t nfields;
	struct type type;
	struct type described; /* the key of a format record */
};

static inline bool
record_is_fact(const struct record *record)
{
	return schema_of(record->type)->counts == COUNTS_NONE && record->type.kind != KIND_COMMENT;
}

static inline bool
record_has_counters(const struct record *record)
{
	return schema_of(record->type)->counts == COUNTS_COUNTERS;
}

static inline bool
record_has_samples(const struct record *record)
{
	return schema_of(record->type)->counts == COUNTS_SAMPLES;
}

/* Coverage records keep their counts as counters and samples do, but they are not a profile. */
static inline bool
record_is_coverage(const struct record *record)
{
	return schema_of(record->type)->family == FAMILY_COVERAGE;
}

static inline bool
record_is_gcov(const struct record *record)
{
	return schema_of(record->type)->family == FAMILY_GCOV;
}

static inline bool
record_is_address(const struct record *record)
{
	return schema_of(record->type)->counts == COUNTS_HEAT;
}

/* The size of one of a record's counts. */
static inline size_t
record_count_size(const struct record *record)
{
	return record_has_samples(record) ? sizeof(struct sample) : sizeof(uint64_t);
}

static inline struct record
fact_record(enum kind kind, struct span key)
{
	return (struct record){.name = SPAN("-"), .key = key, .type = {.kind = (uint16_t)kind}};
}

/* The type of an instrumentation record in a profile of the given type. */
static inline struct type
type_for_hash(struct type profile, uint64_t hash)
{
	if (profile.kind == KIND_IR || profile.kind == KIND_CS)
		profile.kind = hash & HASH_CS_BIT ? KIND_CS : KIND_IR;
	return profile;
}

/* The value of a billionths field that stands for a factor of 1. */
#define BILLION UINT64_C(1000000000)

/* Multiplies one of a record's counts by its billionths field, if any. Only 0 gives 0. */
uint64_t record_apply_fraction(const struct record *record, uint64_t count);

/* Returns the value of column 4: the largest counter, or else the stored heat. */
uint64_t record_heat(const struct record *record);

/* The first field with this tag, or NULL. */
static inline const struct field *
record_field(const struct record *record, enum tag tag)
{
	for (uint32_t i = 0; i < record->nfields && record->fields[i].tag <= tag; i++)
		if (record->fields[i].tag == tag)
			return &record->fields[i];
	return NULL;
}

/* Returns the value of the first field with this tag, or 0 if there is none. */
static inline uint64_t
record_value(const struct record *record, enum tag tag)
{
	const struct field *field = record_field(record, tag);

	return field ? field->value : 0;
}

/* Returns the text of the first field with this tag, which is empty if there is none. */
static inline struct span
record_text(const struct record *record, enum tag tag)
{
	const struct field *field = record_field(record, tag);

	return field ? field->text : SPAN("");
}

/* Whether a format record has flag:WORD. */
bool record_has_flag(const struct record *record, const char *word);

/* A copy that points only into the arena. */
struct record *record_copy(struct arena *arena, const struct record *record);

/* Whether the record is a comment that starts with "#WORD ". If so, *rest is what follows. */
bool comment_is(const struct record *record, const char *word, struct span *rest);

enum name_role {
	NAME_IN_KEY,   /* columns 1 and 3 */
	NAME_IN_FIELD, /* a call target, say */
};

/* Returns the name itself, or another that lives as long as the record will be used. */
typedef struct span name_mapper(void *context, struct span name, enum name_role role);

/* Passes every name in a record through map, and returns whether any changed. */
bool record_map_names(struct record *record, struct arena *arena, name_mapper *map, void *context);

#endif
