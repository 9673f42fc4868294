#include "stream/schema.h"

/* clang-format off */
#define TEXT(literal) {literal, sizeof(literal) - 1}

const struct family_schema family_schemas[FAMILY_COUNT] = {
	[FAMILY_NONE] = {.name = "empty", .unit = "counts"},
#define FAMILY(id, word, ...) [id] = {__VA_ARGS__},
#include "stream/families.def"
#undef FAMILY
};

const char *const family_words[] = {
#define FAMILY(id, word, ...) word,
#include "stream/families.def"
#undef FAMILY
	"pgo", NULL,
};

#define TAGS(...) .tags = (const enum tag[]){__VA_ARGS__, TAG_USER}
#define INSTR(word) \
	TEXT(word), FAMILY_INSTR, TEXT_HASH, COUNTS_COUNTERS, \
	.suffixes = SUFFIX_ENTRY | SUFFIX_LOOP | SUFFIX_BYTE | SUFFIX_ENTRY_ONLY, \
	TAGS(TAG_PSEUDO, TAG_BITMAP, TAG_SITES, TAG_SITES_MEMOP, TAG_SITES_VTABLE, TAG_ICALL, \
	TAG_MEMOP, TAG_VTABLE, TAG_UNIFORMITY, TAG_DIVERGENT)
#define SAMPLE(word, marks) \
	TEXT(word), FAMILY_SAMPLE, TEXT_PATH, COUNTS_SAMPLES, .steps = (marks), \
	.suffixes = SUFFIX_PROBE | SUFFIX_FS | SUFFIX_PREINLINED | SUFFIX_PARTIAL, \
	TAGS(TAG_HEAD, TAG_CALL, TAG_TYPE, TAG_ATTR, TAG_CFG)
#define ADDRESS(word, form) \
	TEXT(word), FAMILY_ADDRESS, form, COUNTS_HEAT, TAGS(TAG_BUILD_ID, TAG_EVENT, TAG_BRANCHED)

const struct kind_schema kind_schemas[KIND_COUNT] = {
#define KIND(id, ...) [id] = {__VA_ARGS__},
#include "stream/kinds.def"
#undef KIND
};

static const char *const pseudo_words[] = {"warm", "hot", NULL};

#define SITES(word) TEXT(word), .has_value = true, .zero_is_absent = true, .shape = SHAPE_WHOLE
#define COUNTER(word, rule) \
	TEXT(word), .has_place = true, .has_value = true, .zero_is_absent = true, .sum = (rule)
#define TARGET(word, form) \
	TEXT(word), .has_place = true, .has_value = true, .text = (form), .sum = SUM_ADD

const struct tag_schema tag_schemas[TAG_COUNT] = {
#define TAG(id, ...) [id] = {__VA_ARGS__},
#include "stream/tags.def"
#undef TAG
};

static const struct span suffix_names[SUFFIX_COUNT] = {
#define SUFFIX(id, word) TEXT(word),
#include "stream/suffixes.def"
#undef SUFFIX
};
/* clang-format on */

static unsigned
find_suffix(struct span word)
{
	for (unsigned bit = 0; bit < COUNT_OF(suffix_names); bit++)
		if (span_equal(word, suffix_names[bit]))
			return 1U << bit;
	return 0;
}

bool
type_allows_tag(struct type type, enum tag tag)
{
	for (const enum tag *at = schema_of(type)->tags; at && *at != TAG_USER; at++)
		if (*at == tag)
			return true;
	return tag == TAG_USER;
}

bool
type_parse(struct span text, struct type *type)
{
	if (text.len && text.ptr[text.len - 1] == '+')
		return false;

	struct span word = span_cut(&text, '+');

	*type = (struct type){.kind = KIND_COMMENT + 1};
	while (!span_equal(word, schema_of(*type)->name))
		if (++type->kind == KIND_COUNT)
			return false;
	while (text.len) {
		unsigned suffix = find_suffix(span_cut(&text, '+'));

		if (!(suffix & schema_of(*type)->suffixes))
			return false;
		type->suffixes |= (uint16_t)suffix;
	}
	return true;
}

/* Words are so short that two copies of a fixed size, which may overlap, beat a call of memcpy. */
static inline char *
print_word(char *to, struct span word)
{
	const size_t len = word.len;

	if (len >= 4 && len <= 8) {
		memcpy(to, word.ptr, 4);
		memcpy(to + len - 4, word.ptr + len - 4, 4);
	} else if (len == 2) {
		memcpy(to, word.ptr, 2);
	} else {
		memcpy(to, word.ptr, len);
	}
	return to + len;
}

char *
type_print(char *to, struct type type)
{
	to = print_word(to, schema_of(type)->name);
	for (unsigned rest = type.suffixes; rest; rest &= rest - 1) {
		*to++ = '+';
		to = print_word(to, suffix_names[lowest_bit(rest)]);
	}
	return to;
}

struct type_name
type_name(struct type type)
{
	struct type_name name;

	*type_print(name.text, type) = '\0';
	return name;
}

unsigned
families_of_word(int word)
{
	if (word < 0)
		return ANY_FAMILY;
	if (word + 1 < FAMILY_COUNT)
		return FAMILY_BIT(word + 1);
	return FAMILY_BIT(FAMILY_INSTR) | FAMILY_BIT(FAMILY_SAMPLE);
}
