/* Chooses the version of an indexed file, and warns of what that choice costs. */
#include "formats/instr/indexed-version.h"

#include <inttypes.h>

#include "formats/instr/flags.h"

/* A feature that a profile may use, and the first indexed version whose readers all know it. */
struct need {
	bool is_present;
	unsigned version;
	const char *name;
	/*
	 * For a feature that every version can store, the first release that understands it. For
	 * one that older versions leave out, 0.
	 */
	unsigned misread_before;
};

enum { NEEDS = 9 };

struct needs {
	struct need items[NEEDS];
};

static unsigned
first_version_with(enum llvm_feature feature)
{
	return indexed_of_llvm(llvm_first_with(feature));
}

static struct need
need_of_feature(bool is_present, enum llvm_feature feature, const char *name)
{
	return (struct need){is_present, first_version_with(feature), name,
			     llvm_first_with(feature)};
}

static struct needs
list_needs(const struct contents *c)
{
	const uint64_t coverage = c->flags & (FLAG_BYTE_COVERAGE | FLAG_ENTRY_ONLY);

	return (struct needs){{
	    {profile_has(c->profile, FAMILY_HEAP), INDEXED_HEAP, "heap data", 0},
	    {c->reservoir.seen > 0, INDEXED_TRACES, "temporal traces", 0},
	    {contents_have(c, TAG_BITMAP), INDEXED_BITMAPS, "MC/DC bitmaps", 0},
	    {contents_have(c, TAG_SITES_VTABLE), INDEXED_VTABLES, "vtable values", 0},
	    {c->has_vtable_names, INDEXED_VTABLES, "vtable names", 0},
	    {contents_have(c, TAG_UNIFORMITY), INDEXED_UNIFORMITY, "GPU uniformity", 0},
	    need_of_feature(coverage == FLAG_BYTE_COVERAGE, LLVM_BLOCK_COVERAGE, "block coverage"),
	    need_of_feature(c->flags & FLAG_LOOP_ENTRIES, LLVM_LOOP_ENTRIES,
			    "counters at loop entries"),
	    need_of_feature(c->toolchain.semicolon_names, LLVM_SEMICOLON_NAMES,
			    "names like FILE;NAME"),
	}};
}

/* Returns whether all the inputs may come from releases that cannot read indexed binary ids. */
static bool
predates_binary_ids(const struct toolchain *toolchain)
{
	return toolchain->oldest_raw && indexed_of_llvm(toolchain->llvm) < INDEXED_BINARY_IDS;
}

/*
 * Returns false if the raw versions show that no input is from clang 22 or later. A hash that looks
 * short is then a coincidence.
 */
static bool
may_have_short_hashes(const struct toolchain *toolchain)
{
	return !toolchain->oldest_raw || toolchain->llvm > llvm_last_of_raw(toolchain->oldest_raw);
}

static bool
is_from_short_hash_release(const struct toolchain *toolchain)
{
	return llvm_has(toolchain->llvm, LLVM_SHORT_HASHES) ||
	       (may_have_short_hashes(toolchain) && proves_short_hashes(toolchain->hashes));
}

/*
 * Returns whether the MC/DC bitmaps have the numbering from before LLVM 19. llvm-cov tells the two
 * numberings apart by the indexed version. Bitmaps of unknown origin are assumed to be new.
 */
static bool
has_old_bitmaps(const struct contents *c)
{
	return contents_have(c, TAG_BITMAP) && c->toolchain.llvm &&
	       !llvm_has(c->toolchain.llvm, LLVM_MCDC_BY_PATHS);
}

static unsigned
oldest_lossless_version(const struct contents *c)
{
	const struct needs needs = list_needs(c);
	unsigned version = INDEXED_OLDEST_WRITTEN;

	for (size_t i = 0; i < NEEDS; i++)
		if (needs.items[i].is_present)
			version = MAX(version, needs.items[i].version);
	if (contents_have(c, TAG_BITMAP) && !has_old_bitmaps(c))
		version = MAX(version, first_version_with(LLVM_MCDC_BY_PATHS));
	if (c->flags & FLAG_TEMPORAL)
		version = MAX(version, INDEXED_TRACES);
	/*
	 * Nearly every raw file has an id. Keeping it must not make the profile unreadable to clang
	 * 14.
	 */
	if (c->has_binary_ids && !predates_binary_ids(&c->toolchain))
		version = MAX(version, INDEXED_BINARY_IDS);
	if (profile_has(c->profile, FAMILY_HEAP))
		version = MAX(version, first_version_with(LLVM_HEAP_SECTION_2));
	if (is_from_short_hash_release(&c->toolchain))
		version = MAX(version, first_version_with(LLVM_SHORT_HASHES));
	return version;
}

/*
 * Returns the version to write for a release, which is normally the one that it writes itself. LLVM
 * infers the style of hashes and bitmaps from the version, so the old style gets an older version.
 */
static unsigned
version_for_release(const struct contents *c, uint64_t llvm)
{
	const struct toolchain *toolchain = &c->toolchain;
	const bool is_from_older_clang =
	    toolchain->llvm ? !llvm_has(toolchain->llvm, LLVM_SHORT_HASHES) &&
				  toolchain->hashes.full_hashes > toolchain->hashes.short_hashes
			    : proves_full_hashes(toolchain->hashes);

	if (has_old_bitmaps(c))
		return MIN(indexed_of_llvm(llvm), INDEXED_BITMAPS);
	if (is_from_older_clang && !contents_have(c, TAG_UNIFORMITY))
		return MIN(indexed_of_llvm(llvm), first_version_with(LLVM_SHORT_HASHES) - 1);
	return indexed_of_llvm(llvm);
}

static void
warn_of_losses(const struct contents *c, const struct write_options *options, unsigned version)
{
	const struct needs needs = list_needs(c);

	for (const struct need *need = needs.items; need < needs.items + NEEDS; need++) {
		if (!need->is_present)
			continue;
		if (!need->misread_before && version < need->version)
			warn("indexed version %u cannot hold %s, which is left out", version,
			     need->name);
		else if (options->llvm && options->llvm < need->misread_before)
			warn("LLVM %" PRIu64 " does not know %s, and may misread this profile",
			     options->llvm, need->name);
	}
	if (!c->has_binary_ids || version >= INDEXED_BINARY_IDS)
		return;
	if (!options->llvm && !options->instr.version)
		warn("binary ids are left out, since the inputs may be from LLVM %" PRIu64
		     ", which cannot read them; --llvm %u or later keeps them",
		     c->toolchain.llvm, llvm_of_indexed(INDEXED_BINARY_IDS));
	else if (!options->llvm || !predates_binary_ids(&c->toolchain))
		warn("indexed version %u cannot hold binary ids, which are left out", version);
}

static void
warn_of_stale_hashes(const struct toolchain *toolchain, unsigned version, bool was_asked_for)
{
	const unsigned release = llvm_first_with(LLVM_SHORT_HASHES);
	const struct hash_evidence hashes = toolchain->hashes;
	const char *advice = was_asked_for ? "" : "; " NAME_THE_RELEASE;

	if (version >= indexed_of_llvm(release)) {
		if (hashes.full_hashes && (hashes.short_hashes || toolchain->llvm))
			warn("%zu functions have the hashes of a clang before %u, and clang will "
			     "find them stale in indexed version %u%s",
			     hashes.full_hashes, release, version, advice);
	} else if (may_have_short_hashes(toolchain) &&
		   (has_short_hashes(hashes) ||
		    (hashes.short_hashes && llvm_has(toolchain->llvm, LLVM_SHORT_HASHES)))) {
		warn("%zu functions have the hashes of clang %u or later, and clang will find them "
		     "stale in indexed version %u%s",
		     hashes.short_hashes, release, version, advice);
	} else if (!was_asked_for && may_have_short_hashes(toolchain) && hashes.short_hashes &&
		   !hashes.full_hashes) {
		warn("too few functions tell whether clang %u made this profile; if it did, "
		     "-fprofile-instr-use needs one written with --llvm %u",
		     release, release);
	}
}

#define RENUMBERED                                                                          \
	"LLVM %u renumbered MC/DC test vectors, so llvm-cov will misread these in indexed " \
	"version %u"

static bool
misnumbers_bitmaps(const struct contents *c, unsigned version)
{
	const unsigned raw = c->toolchain.oldest_raw;
	const bool writes_old = version < first_version_with(LLVM_MCDC_BY_PATHS);

	if (!contents_have(c, TAG_BITMAP) || version < INDEXED_BITMAPS || !c->toolchain.llvm)
		return false;
	return writes_old != has_old_bitmaps(c) ||
	       (!writes_old && raw && indexed_of_llvm(llvm_last_of_raw(raw)) == INDEXED_BITMAPS);
}

static void
warn_if_too_new(const struct toolchain *toolchain, unsigned version)
{
	const unsigned needed = llvm_of_indexed(version);

	if (toolchain->oldest_raw && llvm_last_of_raw(toolchain->oldest_raw) < needed)
		warn("an input is from LLVM %u or earlier, but indexed version %u needs LLVM "
		     "%u; " NAME_THE_RELEASE,
		     llvm_last_of_raw(toolchain->oldest_raw), version, needed);
	else if (toolchain->llvm && toolchain->llvm < needed &&
		 !is_from_short_hash_release(toolchain))
		warn("the inputs may be from LLVM %" PRIu64
		     ", but indexed version %u needs LLVM %u; " NAME_THE_RELEASE,
		     toolchain->llvm, version, needed);
}

bool
choose_indexed_version(const struct contents *contents, const struct write_options *options,
		       unsigned *version, struct error *error)
{
	const bool was_asked_for = options->instr.version || options->llvm;

	if (options->instr.version)
		*version = (unsigned)options->instr.version;
	else if (options->llvm)
		*version = version_for_release(contents, options->llvm);
	else
		*version = oldest_lossless_version(contents);
	if (*version < INDEXED_OLDEST_WRITTEN)
		return fail(error, "cannot write for LLVM %" PRIu64 ": the oldest is %u",
			    options->llvm, llvm_of_indexed(INDEXED_OLDEST_WRITTEN));
	warn_of_losses(contents, options, *version);
	warn_of_stale_hashes(&contents->toolchain, *version, was_asked_for);
	if (misnumbers_bitmaps(contents, *version)) {
		if (!was_asked_for)
			return fail(error, RENUMBERED "; merge the profiles of each release apart",
				    llvm_first_with(LLVM_MCDC_BY_PATHS), *version);
		warn(RENUMBERED, llvm_first_with(LLVM_MCDC_BY_PATHS), *version);
	}
	if (!was_asked_for)
		warn_if_too_new(&contents->toolchain, *version);
	return true;
}
