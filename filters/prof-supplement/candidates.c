/*
 * Matches the names in a sample profile to instrumented functions.
 *
 * Instrumentation calls a static function FILE;SYMBOL, and sampling calls it SYMBOL. In either,
 * -funique-internal-linkage-names appends ".__uniq." and the MD5 of FILE in decimal.
 */
#include "candidates.h"

#include "base/policy.h"
#include "stream/name.h"

#define UNIQUE SPAN(".__uniq.")

struct symbol {
	struct candidate *candidate;
};

void
candidates_init(struct candidates *candidates, const struct trees *samples)
{
	*candidates = (struct candidates){0};
	for (size_t i = 0; i < samples->roots.len && !candidates->samples_are_unique; i++) {
		const struct frame *root = samples->roots.items[i];

		candidates->samples_are_unique = span_find(root->name, UNIQUE) != SPAN_ABSENT;
		for (size_t n = 0; n < root->callers.len; n++)
			if (span_find(root->callers.items[n].name->text, UNIQUE) != SPAN_ABSENT)
				candidates->samples_are_unique = true;
	}
}

static struct candidate *
new_candidate(struct candidates *candidates, struct span name, struct record *record)
{
	struct candidate *candidate = arena_alloc(&candidates->arena, sizeof *candidate);

	*candidate = (struct candidate){.name = name, .record = record};
	*ARRAY_PUSH(candidates->all) = candidate;
	return candidate;
}

/*
 * Returns the key of a symbol in by_symbol. file_id is the MD5 of its file, or 0 to ignore the
 * file.
 */
static uint64_t
symbol_key(struct span symbol, uint64_t file_id)
{
	return name_id(symbol) + file_id * UINT64_C(0x9e3779b97f4a7c15);
}

static void
add_symbol(struct candidates *candidates, struct span name, uint64_t file_id,
	   struct candidate *candidate)
{
	uint64_t key = symbol_key(name, file_id);
	struct symbol *symbol = map_get_id(&candidates->by_symbol, key);

	if (!symbol) {
		symbol = arena_alloc(&candidates->arena, sizeof *symbol);
		symbol->candidate = candidate;
		map_put_id(&candidates->by_symbol, key, symbol);
	} else if (symbol->candidate->record) {
		symbol->candidate = new_candidate(candidates, name, NULL);
	}
}

/* Whether a file has a C or C++ suffix. The list is LLVM's, in which "cc" has no dot. */
static bool
is_c_source(struct span file)
{
	static const char *const endings[] = {".c", "cc", ".cpp", ".h", ".hpp"};

	for (size_t i = 0; i < COUNT_OF(endings); i++) {
		size_t length = strlen(endings[i]);

		if (file.len >= length &&
		    span_is_ignoring_case(span_after(file, file.len - length), endings[i]))
			return true;
	}
	return false;
}

/*
 * Splits a static function's name into file and symbol, and leaves the symbol in name. Older
 * releases separate them by a colon, which other names contain too, so there the file must look
 * like C source.
 */
static bool
cut_file(struct span *name, struct span *file)
{
	bool is_old = span_find(*name, SPAN(";")) == SPAN_ABSENT;

	*file = span_cut(name, is_old ? ':' : ';');
	if (name->len == 0)
		return false;
	return is_old ? !like_llvm.matches_fewer_names && is_c_source(*file)
		      : !like_llvm.matches_fewer_names || is_c_source(*file);
}

void
candidates_add(struct candidates *candidates, struct record *record)
{
	struct candidate *candidate = new_candidate(candidates, record->name, record);
	struct span symbol = record->name, file;

	map_put_id(&candidates->by_name, name_id(record->name), candidate);
	if (!cut_file(&symbol, &file))
		return;

	size_t suffix = span_find(symbol, UNIQUE);

	if (suffix == SPAN_ABSENT) {
		add_symbol(candidates, symbol, candidates->samples_are_unique ? name_id(file) : 0,
			   candidate);
		return;
	}
	if (!candidates->samples_are_unique)
		add_symbol(candidates, (struct span){symbol.ptr, suffix}, 0, candidate);
	/*
	 * A sampled name that is only an MD5 may have had the unique suffix, so list that spelling
	 * too.
	 */
	if (candidates->samples_are_unique || !like_llvm.matches_fewer_names)
		add_symbol(candidates, symbol, 0, candidate);
}

/*
 * Converts the digits of a unique suffix to the file's id. The digits are the whole MD5 digest as a
 * big-endian number, and an id is the digest's first 8 bytes read little-endian.
 */
static bool
parse_file_id(struct span digits, uint64_t *id)
{
	uint8_t digest[16] = {0};

	for (size_t i = 0; i < digits.len; i++) {
		if (!is_digit(digits.ptr[i]))
			return false;

		unsigned carry = (unsigned)(digits.ptr[i] - '0');

		for (size_t at = sizeof digest; at-- > 0; carry >>= 8) {
			carry += digest[at] * 10U;
			digest[at] = (uint8_t)carry;
		}
	}
	*id = load_le64(digest);
	return digits.len > 0;
}

static const struct symbol *
find_symbol(const struct candidates *candidates, struct span name)
{
	const struct symbol *symbol = map_get_id(&candidates->by_symbol, symbol_key(name, 0));
	size_t suffix = span_find(name, UNIQUE);
	uint64_t file_id;

	if (symbol || suffix == SPAN_ABSENT ||
	    !parse_file_id(span_after(name, suffix + UNIQUE.len), &file_id))
		return symbol;
	return map_get_id(&candidates->by_symbol,
			  symbol_key((struct span){name.ptr, suffix}, file_id));
}

struct candidate *
candidates_find(const struct candidates *candidates, struct span sampled_name)
{
	if (like_llvm.matches_fewer_names && name_is_hashed(sampled_name))
		return NULL;

	struct candidate *candidate = map_get_id(&candidates->by_name, name_id(sampled_name));
	const struct symbol *symbol = candidate ? NULL : find_symbol(candidates, sampled_name);

	return symbol ? symbol->candidate : candidate;
}

void
candidates_free(struct candidates *candidates)
{
	free(candidates->all.items);
	map_free(&candidates->by_name);
	map_free(&candidates->by_symbol);
	arena_free(&candidates->arena);
}
