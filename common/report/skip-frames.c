/* Matches the functions of a profile against the patterns of --skip and --skip-std. */
#include "report/skip-frames.h"

#include "stream/name.h"

/*
 * What --skip-std skips, by mangled name. A static function's name may start with its file, and a
 * C++ lambda's has one more Z for each function that encloses it.
 */
static const char standard_pattern[] =
    "^(.*[;:])?("
    /* C++: std::, with the abbreviations for its commonest classes; libstdc++'s and libc++'s own
       namespaces; and operator new. */
    "_Z+N?[rVK]*[RO]?(S[tabsiod]|9__gnu_cxx|10__cxxabiv1)|_Zn[wa]|"
    /* Rust: its three standard crates and their trait methods, in both manglings. Only
       the hash at its end tells the older one from a C++ namespace of the same name. */
    "_ZN(5alloc|4core|3std).*17h[0-9a-f]{16}E|_ZN[0-9]+_\\$LT\\$(alloc|core|std)\\.\\.|"
    "_R[A-Za-z]*(s[0-9A-Za-z]*_|_)?[A-Za-z]*Cs[0-9A-Za-z]+_(5alloc|4core|3std)|"
    ".*__r(ust|dl)_(re)?alloc|"
    /* C's allocators, also as the sanitizer runtime wraps them. */
    "_*(interceptor_)?(malloc|calloc|realloc|reallocarray|aligned_alloc|posix_memalign|memalign|"
    "p?valloc|strn?dup)$)";

static bool
add_pattern(struct frame_skipper *skipper, const char *pattern, struct error *error)
{
	return regex_list_add(&skipper->patterns, pattern, 0, error) ||
	       fail_at(error, "--skip: bad pattern '%s'", pattern);
}

static bool
matches(const struct frame_skipper *skipper, struct span text, struct buf *scratch)
{
	scratch->len = 0;
	buf_put(scratch, text);
	return regex_list_matches(&skipper->patterns, buf_string(scratch));
}

/* A pattern may match either the mangled name or the name that the report shows. */
static void
match_labels(struct frame_skipper *skipper)
{
	struct buf scratch = {0};
	size_t hashed = 0;

	for (size_t i = 0; i < skipper->labels.all.len; i++) {
		const struct label *label = skipper->labels.all.items[i];

		hashed += name_is_hashed(label->name);
		*ARRAY_PUSH(skipper->is_skipped) = matches(skipper, label->name, &scratch) ||
						   (!span_equal(label->text, label->name) &&
						    matches(skipper, label->text, &scratch));
	}
	if (hashed)
		warn("%zu of the functions are known only by an MD5, and so cannot be skipped by "
		     "name; prof-remap --names restores their names",
		     hashed);
	buf_free(&scratch);
}

bool
skipper_prepare(struct frame_skipper *skipper, struct profile *profile,
		const struct report_write_options *options, struct error *error)
{
	if (options->skips_std && !add_pattern(skipper, standard_pattern, error))
		return false;
	if (options->skipped && !add_pattern(skipper, options->skipped, error))
		return false;
	if (!skipper->patterns.len)
		return true;
	labels_add_all(&skipper->labels, profile);
	if (options->skipped &&
	    !labels_demangle(&skipper->labels, chosen_demangler(options), error))
		return false;
	match_labels(skipper);
	return true;
}

void
skipper_stack(struct frame_skipper *skipper, step_list *steps, const struct record *record)
{
	size_t kept = 0;

	record_stack(steps, record);
	for (size_t i = 0; skipper->is_skipped.len && i < steps->len; i++) {
		const size_t index = label_of(&skipper->labels, steps->items[i].name)->index;

		if (index >= skipper->is_skipped.len || !skipper->is_skipped.items[index])
			steps->items[kept++] = steps->items[i];
	}
	if (kept)
		steps->len = kept;
}

void
skipper_free(struct frame_skipper *skipper)
{
	regex_list_free(&skipper->patterns);
	free(skipper->is_skipped.items);
	labels_free(&skipper->labels);
}
