#include "stream/schema.h"

/* clang-format off */
#define TEXT(literal) {literal, sizeof(literal) - 1}
#define BIT(tag) (UINT32_C(1) << (tag))

#define INSTR(word) { \
	TEXT(word), FAMILY_INSTR, TEXT_HASH, COUNTS_COUNTERS, \
	.suffixes = SUFFIX_ENTRY | SUFFIX_LOOP | SUFFIX_BYTE | SUFFIX_ENTRY_ONLY, \
	.tags = BIT(TAG_PSEUDO) | BIT(TAG_BITMAP) | BIT(TAG_SITES) | BIT(TAG_SITES_MEMOP) | \
		BIT(TAG_SITES_VTABLE) | BIT(TAG_ICALL) | BIT(TAG_MEMOP) | BIT(TAG_VTABLE) | \
		BIT(TAG_UNIFORMITY) | BIT(TAG_DIVERGENT)}
#define SAMPLE(word, marks) { \
	TEXT(word), FAMILY_SAMPLE, TEXT_PATH, COUNTS_SAMPLES, .steps = (marks), \
	.suffixes = SUFFIX_PROBE | SUFFIX_FS | SUFFIX_PREINLINED | SUFFIX_PARTIAL, \
	.tags = BIT(TAG_HEAD) | BIT(TAG_CALL) | BIT(TAG_TYPE) | BIT(TAG_ATTR) | BIT(TAG_CFG)}

const struct kind_schema kind_schemas[KIND_COUNT] = {
	[KIND_COMMENT] = {TEXT("#"), FAMILY_NONE, .key = TEXT_WORD},
	[KIND_FE] = INSTR("fe"),
	[KIND_IR] = INSTR("ir"),
	[KIND_CS] = INSTR("cs"),
	[KIND_SAMPLE] = SAMPLE("sample", " "),
	[KIND_CONTEXT] = SAMPLE("context", "^ "),
	[KIND_HEAP] = {TEXT("mem"), FAMILY_HEAP, TEXT_PATH, COUNTS_BLOCK, .steps = "^~",
		      .tags = BIT(TAG_OWNER) | BIT(TAG_NO_CALLS) | BIT(TAG_TIMES) | BIT(TAG_ORDER)},
	[KIND_FORMAT] = {TEXT("format"), FAMILY_NONE, TEXT_TYPE,
			 .tags = BIT(TAG_LLVM) | BIT(TAG_FLAG)},
	[KIND_BINARY_ID] = {TEXT("binary-id"), FAMILY_NONE, .key = TEXT_HEX},
	[KIND_TRACE] = {TEXT("trace"), FAMILY_INSTR, TEXT_NAMES,
			.tags = BIT(TAG_WEIGHT) | BIT(TAG_TIMES)},
	[KIND_TRACES_DROPPED] = {TEXT("traces-dropped"), FAMILY_INSTR, TEXT_NONE,
				 .tags = BIT(TAG_TIMES)},
	[KIND_SYMBOL] = {TEXT("symbol"), FAMILY_SAMPLE, .key = TEXT_NAME},
	[KIND_SOURCE] = {TEXT("source"), FAMILY_SAMPLE, TEXT_NAME,
			 .tags = BIT(TAG_FILE) | BIT(TAG_FIRST_SAMPLED)},
	[KIND_VTABLE] = {TEXT("vtable"), FAMILY_INSTR, .key = TEXT_NAME},
	[KIND_HEAP_CALL] = {TEXT("mem-call"), FAMILY_HEAP, TEXT_PATH, .steps = "^~",
			   .tags = BIT(TAG_OWNER) | BIT(TAG_CALLEE) | BIT(TAG_ORDER)},
	/* Spelled as names, but not of functions: nothing renames them or matches them to MD5s. */
	[KIND_HEAP_DATA] = {TEXT("mem-data"), FAMILY_HEAP, TEXT_WORD,
			   .tags = BIT(TAG_ACCESSES) | BIT(TAG_AT) | BIT(TAG_ORDER)},
	[KIND_HEAP_COLD] = {TEXT("mem-cold"), FAMILY_HEAP, .key = TEXT_WORD},
};

static const char *const pseudo_words[] = {"warm", "hot", NULL};

#define SITES(word) {TEXT(word), .has_value = true, .zero_is_absent = true, .shape = SHAPE_WHOLE}
#define TARGET(word, form) \
	{TEXT(word), .has_place = true, .has_value = true, .text = (form), .sum = SUM_ADD}

const struct tag_schema tag_schemas[TAG_COUNT] = {
	[TAG_LLVM] = {TEXT("llvm"), .has_value = true, .zero_is_absent = true, .sum = SUM_MAX},
	[TAG_FLAG] = {TEXT("flag"), .text = TEXT_WORD},
	[TAG_PSEUDO] = {TEXT("pseudo"), .has_value = true, .words = pseudo_words, .sum = SUM_MAX,
			.shape = SHAPE_PRESENCE},
	[TAG_BITMAP] = {TEXT("bitmap"), .text = TEXT_HEX, .sum = SUM_OR_TEXT, .shape = SHAPE_LENGTH},
	[TAG_SITES] = SITES("sites:icall"),
	[TAG_SITES_MEMOP] = SITES("sites:memop"),
	[TAG_SITES_VTABLE] = SITES("sites:vtable"),
	[TAG_ICALL] = TARGET("icall", TEXT_NAME),
	[TAG_MEMOP] = TARGET("memop", TEXT_SIZE),
	[TAG_VTABLE] = TARGET("vtable", TEXT_NAME),
	[TAG_UNIFORMITY] = {TEXT("uniformity"), .has_value = true, .zero_is_absent = true,
			    .sum = SUM_MAX},
	[TAG_DIVERGENT] = {TEXT("divergent"), .has_place = true},
	[TAG_HEAD] = {TEXT("head"), .has_value = true, .zero_is_absent = true, .sum = SUM_ADD},
	[TAG_CALL] = TARGET("call", TEXT_NAME),
	[TAG_TYPE] = TARGET("type", TEXT_NAME),
	[TAG_ATTR] = {TEXT("attr"), .has_value = true, .zero_is_absent = true, .sum = SUM_OR},
	[TAG_CFG] = {TEXT("cfg"), .text = TEXT_HASHES, .shape = SHAPE_WHOLE},
	[TAG_OWNER] = {TEXT("owner"), .text = TEXT_NAME, .shape = SHAPE_WHOLE},
	[TAG_NO_CALLS] = {TEXT("no-calls"), .has_value = true, .zero_is_absent = true,
			  .sum = SUM_MAX, .shape = SHAPE_PRESENCE},
	[TAG_CALLEE] = {TEXT("callee"), .has_place = true, .text = TEXT_NAME},
	[TAG_ACCESSES] = {TEXT("accesses"), .has_value = true, .zero_is_absent = true,
			  .sum = SUM_ADD},
	[TAG_AT] = {TEXT("at"), .has_place = true, .text = TEXT_WORD},
	[TAG_WEIGHT] = {TEXT("weight"), .has_value = true, .one_is_default = true,
			.shape = SHAPE_WHOLE},
	[TAG_TIMES] = {TEXT("times"), .has_value = true, .one_is_default = true, .sum = SUM_ADD},
	[TAG_ORDER] = {TEXT("order"), .has_place = true},
	[TAG_FILE] = {TEXT("file"), .text = TEXT_WORD},
	[TAG_FIRST_SAMPLED] = {TEXT("first-sampled"), .has_value = true, .zero_is_absent = true,
			       .sum = SUM_MAX},
	[TAG_USER] = {TEXT("x-"), .text = TEXT_WORD},
};

static const struct span suffix_names[] = {
	TEXT("entry"), TEXT("loop"), TEXT("byte"), TEXT("entry-only"),
	TEXT("probe"), TEXT("fs"), TEXT("preinlined"), TEXT("partial"),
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
		type->suffixes |= (uint8_t)suffix;
	}
	return true;
}

static char *
print_word(char *to, struct span word)
{
	for (size_t i = 0; i < word.len; i++)
		*to++ = word.ptr[i];
	return to;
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

const char *
family_name(enum family family)
{
	static const char *const names[FAMILY_COUNT] = {"empty", "instrumentation", "sample",
							"heap"};

	return names[family];
}
