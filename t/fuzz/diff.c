/* The input as a diff, whose paths are then matched, and as a source with exclusion markers. */
#include "../../filters/prof-grep/markers.h"
#include "../../filters/prof-grep/patch-match.h"
#include "fuzz.h"

static void
check_settled(const line_ranges *ranges)
{
	for (size_t i = 0; i < ranges->len; i++)
		if (ranges->items[i].first > ranges->items[i].last ||
		    (i && ranges->items[i].first <= (uint64_t)ranges->items[i - 1].last + 1))
			abort();
}

static void
match_own_paths(struct patch *patch)
{
	const struct patched_file **results = xcalloc(patch->files.len, sizeof(void *));
	struct patch_match match = {0};
	struct error error = {0};

	patch_match_start(&match, patch);
	for (size_t i = 0; i < patch->files.len; i++) {
		check_settled(&patch->files.items[i]->lines);
		patch_match_offer(&match, patch->files.items[i]->full_path, &results[i]);
	}
	patch_match_finish(&match, &error);
	patch_match_free(&match);
	free(results);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct span text = {(const char *)data, size};
	struct source source = source_over(text);
	struct patch patch = {.takes_context = size % 2};
	struct markers markers = {0};
	struct recurring warnings = {0};
	struct error error = {0};

	if (patch_read(&patch, &source, &error))
		match_own_paths(&patch);
	patch_free(&patch);
	source_free(&source);
	markers_find(&markers, text, "input", &warnings, &error);
	braces_find(&markers.blocks, text); /* which otherwise only a rare marker asks for */
	cov_exclusions_settle(&markers.excluded);
	check_settled(&markers.excluded.lines);
	check_settled(&markers.excluded.branches);
	markers_free(&markers);
	return 0;
}
