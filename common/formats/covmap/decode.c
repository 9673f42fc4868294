/* Decodes a function's map: its files, its expressions, and then each file's regions. */
#include "formats/covmap/decode.h"

#include <inttypes.h>

#include "base/policy.h"

#define GAP_BIT (UINT32_C(1) << 31) /* of a region's end column */

/* A region whose header has the tag of the term zero keeps its kind in the header's other bits. */
enum { HEADER_IS_EXPANSION = 1 << TERM_TAG_BITS, HEADER_KIND_SHIFT = TERM_TAG_BITS + 1 };

enum { LEAST_REGION_BYTES = 5 };

static uint64_t
count_of(struct map_decoder *decoder, uint64_t term, const struct cursor *c)
{
	if (!term_is_expression(term))
		return expressions_counter(&decoder->expressions, term);

	const uint64_t value = expressions_evaluate(&decoder->expressions, term, c);

	/* Threads that race on counters lose counts, and then a difference can be negative. */
	if (value <= INT64_MAX || like_llvm.wraps_counts)
		return value;
	decoder->had_negative = true;
	return 0;
}

/* Lines are stored as the distance from the line on which the previous region starts. */
static struct cov_range
read_range(struct cursor *c, uint32_t previous_line, bool *is_gap)
{
	struct ulebs numbers = ulebs_of(c);
	const uint64_t line = saturating_add(previous_line, ulebs_take_small(&numbers));
	uint64_t column = ulebs_take_small(&numbers);
	const uint64_t end_line = saturating_add(line, ulebs_take_small(&numbers));
	uint64_t end_column = ulebs_take_small(&numbers);

	ulebs_done(numbers);
	*is_gap = end_column & GAP_BIT;
	end_column &= ~(uint64_t)GAP_BIT;
	if (column == 0 && end_column == 0) { /* whole lines */
		column = 1;
		end_column = UINT32_MAX;
	}
	if (UNLIKELY(end_line > LIMIT_SOURCE_LINES))
		cur_error(c, "a region ends on line %" PRIu64 ", past the limit of %" PRIu32,
			  end_line, LIMIT_SOURCE_LINES);
	else if (UNLIKELY((column | end_column) > UINT32_MAX))
		cur_error(c, "expected columns of 32 bits, found %" PRIu64,
			  MAX(column, end_column));
	else if (UNLIKELY(line == end_line && column > end_column))
		cur_error(c, "a region on line %" PRIu64 " ends before it starts", line);
	return (struct cov_range){(uint32_t)line, (uint32_t)column, (uint32_t)end_line,
				  (uint32_t)end_column};
}

/* Reads what lies between the header of a branch and its range. */
static struct cov_branch *
read_branch(struct map_decoder *decoder, struct cursor *c, uint32_t file, enum cov_kind kind)
{
	const uint64_t true_term = cur_uleb(c), false_term = cur_uleb(c);
	struct cov_branch *branch = ARRAY_PUSH(decoder->branches);

	*branch = (struct cov_branch){.file = file,
				      .kind = (uint8_t)kind,
				      .true_is_folded = term_is_zero(true_term),
				      .false_is_folded = term_is_zero(false_term)};
	branch->true_count = count_of(decoder, true_term, c);
	branch->false_count = count_of(decoder, false_term, c);
	if (kind == COV_CONDITION)
		mcdc_read_condition(&decoder->mcdc, c, file, (uint32_t)decoder->branches.len - 1);
	return branch;
}

/* Reads one region of any kind, and returns the line on which it starts. */
static uint32_t
read_region(struct map_decoder *decoder, struct cursor *c, uint32_t file, uint32_t previous_line,
	    bool is_first)
{
	const uint64_t header = cur_uleb(c), detail = header >> HEADER_KIND_SHIFT;
	struct cov_region *region = ARRAY_PUSH(decoder->regions);
	struct cov_range *range = &region->range;
	bool is_gap;

	*region = (struct cov_region){.file = file, .kind = COV_CODE};
	if (!term_is_zero(header)) {
		region->count = count_of(decoder, header, c);
	} else if (header & HEADER_IS_EXPANSION) {
		region->kind = COV_EXPANSION;
		/* No function has this many files, so a number that is too large stays so. */
		region->expanded_file = MIN(detail, LIMIT_UNIT_FILES) & (2 * LIMIT_UNIT_FILES - 1);
		*ARRAY_PUSH(decoder->mcdc.marks) = (struct mcdc_mark){
		    .kind = COV_EXPANSION, .file = file, .index = region->expanded_file};
	} else if (detail == COV_SKIPPED) {
		region->kind = COV_SKIPPED;
	} else if (detail == COV_BRANCH || detail == COV_CONDITION) {
		struct cov_branch *branch = read_branch(decoder, c, file, (enum cov_kind)detail);

		range = &branch->range;
		region->count = branch->true_count;
	} else if (detail == COV_DECISION) {
		range = &mcdc_read_decision(&decoder->mcdc, c, file)->range;
	} else if (detail != COV_CODE) {
		cur_error(c, "expected a known kind of region, found %" PRIu64, detail);
	}
	*range = read_range(c, previous_line, &is_gap);
	if (is_gap && region->kind != COV_EXPANSION)
		region->kind = COV_GAP;
	/* A branch or a decision is kept elsewhere. */
	if (range != &region->range)
		decoder->regions.len--;
	if (is_first) {
		decoder->first_regions.items[file].count = region->count;
		if (region->kind == COV_EXPANSION)
			decoder->first_regions.items[file].expanded_file = region->expanded_file;
	}
	return range->line;
}

/* An expansion has the count of the first region that it shows, which may be an expansion too. */
static bool
count_expansions(struct map_decoder *decoder, struct cov_function *function, const struct cursor *c)
{
	const struct first_region *first = decoder->first_regions.items;
	struct error why;

	error_clear(&why);
	ARRAY_RESERVE(decoder->links, function->nfiles);
	if (!cov_link_expansions(function, decoder->links.items, &why))
		return cur_fail(c, "%s", why.text);

	const struct cov_file_link *links = decoder->links.items;

	for (uint32_t file = 0; file < function->nfiles; file++) {
		if (first[file].expanded_file != COV_NO_FILE)
			continue;
		for (uint32_t at = file; links[at].parent != COV_NO_FILE; at = links[at].parent) {
			function->regions[links[at].expansion].count = first[file].count;
			if (first[links[at].parent].expanded_file != at)
				break;
		}
	}
	return true;
}

static bool
read_files(struct map_decoder *decoder, struct cursor *c, const struct file_table *table,
	   struct cov_function *function)
{
	const size_t count = cur_backed(c, cur_uleb(c), 2, "files");

	if (count > LIMIT_UNIT_FILES)
		return cur_fail(c, "more files than the limit of %" PRIu32, LIMIT_UNIT_FILES);
	function->nfiles = (uint32_t)count;
	function->files = arena_alloc(&decoder->arena, count * sizeof(struct cov_source *));
	decoder->first_regions.len = 0;
	for (size_t i = 0; i < count; i++) {
		const uint64_t index = cur_uleb(c);

		if (index >= table->count)
			return cur_fail(c, "expected one of %zu file names, found number %" PRIu64,
					table->count, index);
		function->files[i] = table->sources[index];
		*ARRAY_PUSH(decoder->first_regions) =
		    (struct first_region){.expanded_file = COV_NO_FILE};
	}
	return cur_ok(c);
}

bool
map_decode(struct map_decoder *decoder, struct cursor *c, const struct file_table *table,
	   struct function_counters counters, struct cov_function *function)
{
	decoder->had_negative = false;
	decoder->regions.len = decoder->branches.len = 0;
	mcdc_start(&decoder->mcdc);
	if (!read_files(decoder, c, table, function) ||
	    !expressions_read(&decoder->expressions, c, counters.counts, counters.ncounts))
		return false;
	for (uint32_t file = 0; file < function->nfiles; file++) {
		const size_t count = cur_backed(c, cur_uleb(c), LEAST_REGION_BYTES, "regions");
		uint32_t line = 0;

		for (size_t i = 0; i < count && cur_ok(c); i++)
			line = read_region(decoder, c, file, line, i == 0);
	}
	if (!cur_ok(c))
		return false;
	function->nregions = (uint32_t)decoder->regions.len;
	function->regions = arena_copy(&decoder->arena, decoder->regions.items,
				       decoder->regions.len * sizeof *function->regions);
	function->nbranches = (uint32_t)decoder->branches.len;
	function->branches = arena_copy(&decoder->arena, decoder->branches.items,
					decoder->branches.len * sizeof *function->branches);
	if (decoder->mcdc.marks.len && !count_expansions(decoder, function, c))
		return false;
	function->count = function->nregions ? function->regions[0].count : 0;
	return mcdc_finish(&decoder->mcdc, counters.bitmap, function, &decoder->arena, c);
}

void
map_decoder_free(struct map_decoder *decoder)
{
	expressions_free(&decoder->expressions);
	mcdc_builder_free(&decoder->mcdc);
	free(decoder->first_regions.items);
	free(decoder->links.items);
	arena_free(&decoder->arena);
	free(decoder->regions.items);
	free(decoder->branches.items);
}

enum map_use
map_peek_use(struct span map)
{
	struct error error;

	error_clear(&error);

	struct cursor c = cur_over(map, "map", &error);
	const uint64_t nfiles = cur_uleb(&c);

	for (uint64_t i = 0; i < nfiles && cur_ok(&c); i++)
		cur_uleb(&c);

	const uint64_t nexpressions = cur_uleb(&c);

	for (uint64_t i = 0; i / 2 < nexpressions && cur_ok(&c); i++)
		cur_uleb(&c);

	const uint64_t nregions = cur_uleb(&c), header = cur_uleb(&c);

	if (!cur_ok(&c) || !term_is_zero(header))
		return MAP_USED;
	if (nfiles == 1 && nexpressions == 0 && nregions == 1)
		return MAP_DUMMY;
	return header == 0 ? MAP_UNUSED : MAP_USED;
}

struct map_files
map_peek_files(struct span map, const struct file_table *table)
{
	struct map_files files = {0};
	struct error error;

	error_clear(&error);

	struct cursor c = cur_over(map, "map", &error);

	for (uint64_t count = cur_uleb(&c); count; count--) {
		const uint64_t index = cur_uleb(&c);

		if (!cur_ok(&c) || index >= table->count)
			break;
		files.source = files.source ? files.source : table->sources[index];
		files.has_several |= table->sources[index] != files.source;
		files.hash = hash_pair(files.hash, table->sources[index]->index);
	}
	files.size = (uint32_t)c.pos;
	return files;
}
