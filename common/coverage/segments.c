#include "coverage/segments.h"

#include "coverage/exclusions.h"

/* A region that has started and not yet ended. They form a stack, with the innermost on top. */
struct open_region {
	const struct cov_region *region;
	uint64_t earliest_end; /* of this region and of all those below it */
};

static void
collect(struct cov_segments *segments, const struct cov_region *region)
{
	*ARRAY_PUSH(segments->sorted) = (struct keyed){cov_start(&region->range), (void *)region};
}

static const struct cov_region *
region_of(struct keyed keyed)
{
	return keyed.item;
}

/* The regions of one function mostly come in order already. */
static void
sort_if_needed(struct keyed *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		if (items[i - 1].key > items[i].key) {
			sort_keyed(items, count);
			return;
		}
	}
}

/*
 * Makes one region of all that have the same range. Only those of the lowest kind count: code
 * that is nothing but the use of a macro is listed as both, and did not run twice.
 */
static void
combine(struct cov_region *sum, const struct keyed *same, size_t count, bool sums_wrap)
{
	*sum = *region_of(same[0]);
	for (size_t i = 1; i < count; i++) {
		const struct cov_region *region = region_of(same[i]);

		if (region->kind < sum->kind)
			*sum = *region;
		else if (region->kind == sum->kind)
			sum->count = sums_wrap ? sum->count + region->count
					       : saturating_add(sum->count, region->count);
	}
}

static size_t
count_equal_keys(const struct keyed *items, size_t count)
{
	size_t equal = 1;

	while (equal < count && items[equal].key == items[0].key)
		equal++;
	return equal;
}

/* Turns the collected regions into distinct ones, in order of start and then longest first. */
static void
sort_and_combine(struct cov_segments *segments)
{
	struct keyed *items = segments->sorted.items;
	size_t count = segments->sorted.len;

	sort_if_needed(items, count);
	segments->regions.len = 0;
	for (size_t at = 0; at < count;) {
		size_t end = at + count_equal_keys(items + at, count - at);

		for (size_t i = at; i < end; i++)
			items[i].key = ~cov_end(&region_of(items[i])->range);
		sort_if_needed(items + at, end - at);
		while (at < end) {
			size_t same = count_equal_keys(items + at, end - at);

			combine(ARRAY_PUSH(segments->regions), items + at, same,
				segments->sums_wrap);
			at += same;
		}
	}
	segments->sorted.len = 0;
}

static void
add_uncounted(struct cov_segments *segments, uint64_t position, bool is_entry)
{
	*ARRAY_PUSH(segments->list) = (struct cov_segment){
	    .line = (uint32_t)(position >> 32), .column = (uint32_t)position, .is_entry = is_entry};
}

/* Puts a region's count in force from a position on, unless the last segment says as much. */
static void
add_segment(struct cov_segments *segments, const struct cov_region *region, uint64_t position,
	    bool is_entry)
{
	bool has_count = region->kind != COV_SKIPPED;

	if (!is_entry && segments->list.len) {
		const struct cov_segment *last = &segments->list.items[segments->list.len - 1];

		if (!last->is_entry && last->has_count == has_count && last->count == region->count)
			return;
	}
	*ARRAY_PUSH(segments->list) = (struct cov_segment){
	    .line = (uint32_t)(position >> 32),
	    .column = (uint32_t)position,
	    .count = has_count ? region->count : 0,
	    .has_count = has_count,
	    .is_entry = is_entry,
	    .is_gap = region->kind == COV_GAP,
	};
}

static const struct cov_region *
innermost(const struct cov_segments *segments)
{
	return segments->open.len ? segments->open.items[segments->open.len - 1].region : NULL;
}

static void
push_open(struct cov_segments *segments, const struct cov_region *region)
{
	uint64_t end = cov_end(&region->range);

	if (segments->open.len)
		end = MIN(end, segments->open.items[segments->open.len - 1].earliest_end);
	*ARRAY_PUSH(segments->open) = (struct open_region){region, end};
}

/* Moves the open regions that end by a position to segments->ended, in the order of their ends. */
static void
take_ended(struct cov_segments *segments, uint64_t position)
{
	size_t depth = segments->open.len;

	while (segments->open.len &&
	       segments->open.items[segments->open.len - 1].earliest_end <= position)
		segments->open.len--;
	segments->ended.len = 0;
	for (size_t i = segments->open.len; i < depth; i++) {
		const struct cov_region *region = segments->open.items[i].region;
		uint64_t end = cov_end(&region->range);

		if (end <= position)
			*ARRAY_PUSH(segments->ended) = (struct keyed){end, (void *)region};
		else
			push_open(segments, region);
	}
	sort_if_needed(segments->ended.items, segments->ended.len);
}

/*
 * Ends the regions that do not reach past the start of the next one. Where a region ends, the
 * one that is next to end resumes, or else the innermost that stays open.
 */
static void
close_regions(struct cov_segments *segments, uint64_t next_start)
{
	take_ended(segments, next_start);

	const struct keyed *ended = segments->ended.items;
	size_t count = segments->ended.len;

	for (size_t at = 0; at < count && ended[at].key != next_start;) {
		uint64_t end = ended[at].key;
		const struct cov_region *resumed = innermost(segments);

		at += count_equal_keys(ended + at, count - at);
		if (at < count)
			resumed =
			    region_of(ended[at + count_equal_keys(ended + at, count - at) - 1]);
		if (resumed)
			add_segment(segments, resumed, end, false);
		else
			add_uncounted(segments, end, false);
	}
}

/* A region of no length never opens. It marks its place with the count of what surrounds it. */
static void
add_empty_region(struct cov_segments *segments, const struct cov_region *region, bool is_last)
{
	const struct cov_region *around = innermost(segments);
	uint64_t position = cov_start(&region->range);
	bool is_entry = region->kind != COV_GAP;

	if (!is_last && region->kind != COV_SKIPPED) {
		add_segment(segments, around ? around : region, position, is_entry);
		return;
	}
	add_uncounted(segments, position, is_entry);
	if (around)
		add_segment(segments, around, position, false);
}

static void
build(struct cov_segments *segments)
{
	sort_and_combine(segments);
	segments->list.len = 0;
	for (size_t i = 0; i < segments->regions.len; i++) {
		const struct cov_region *region = &segments->regions.items[i];
		uint64_t start = cov_start(&region->range);
		bool is_last = i + 1 == segments->regions.len;

		close_regions(segments, start);
		if (start == cov_end(&region->range)) {
			add_empty_region(segments, region, is_last);
			continue;
		}
		/* Of regions that start together, only the innermost shows. */
		if (is_last || cov_start(&region[1].range) != start)
			add_segment(segments, region, start, region->kind != COV_GAP);
		push_open(segments, region);
	}
	close_regions(segments, UINT64_MAX);
}

/* Makes skipped text of some lines. The count that holds after them resumes at their very end. */
static void
skip_lines(struct cov_segments *segments, const line_ranges *skipped)
{
	struct cov_segment *all = segments->list.items, holding = {0};
	const size_t count = segments->list.len;
	size_t next = 0;

	memset(&segments->list, 0, sizeof segments->list);
	for (size_t i = 0; i < skipped->len && next < count; i++) {
		const struct line_range range = skipped->items[i];

		while (next < count && all[next].line < range.first)
			*ARRAY_PUSH(segments->list) = holding = all[next++];
		if (holding.has_count)
			*ARRAY_PUSH(segments->list) =
			    (struct cov_segment){range.first, 1, .is_entry = true};
		while (next < count && all[next].line <= range.last)
			holding = all[next++];
		if (holding.has_count)
			*ARRAY_PUSH(segments->list) = (struct cov_segment){
			    range.last, INT32_MAX, holding.count, true, .is_gap = holding.is_gap};
	}
	while (next < count)
		*ARRAY_PUSH(segments->list) = all[next++];
	free(all);
}

void
cov_segments_of_file(struct cov_segments *segments, const struct cov_file *file)
{
	for (size_t i = 0; i < file->nfunctions; i++) {
		const struct cov_function *function = file->functions[i];

		for (uint32_t r = 0; r < function->nregions; r++)
			if (function->files[function->regions[r].file] == file->source)
				collect(segments, &function->regions[r]);
	}
	build(segments);
	if (file->source->excluded)
		skip_lines(segments, &file->source->excluded->lines);
}

void
cov_segments_of_function(struct cov_segments *segments, const struct cov_function *function,
			 uint32_t file_id)
{
	struct cov_slice slice = cov_regions_in(function, file_id);

	for (uint32_t r = slice.first; r < slice.end; r++)
		collect(segments, &function->regions[r]);
	build(segments);
	if (function->files[file_id]->excluded)
		skip_lines(segments, &function->files[file_id]->excluded->lines);
}

void
cov_segments_free(struct cov_segments *segments)
{
	free(segments->list.items);
	free(segments->sorted.items);
	free(segments->regions.items);
	free(segments->open.items);
	free(segments->ended.items);
	*segments = (struct cov_segments){0};
}

/*
 * A line's count is the greatest among the segment carried into it and the regions that start on
 * it. It has code if a counted region starts on it, or if one runs into it and the line does not
 * begin with skipped text.
 */
static void
count_line(struct cov_line_view *line)
{
	bool starts_skipped =
	    line->nsegments && line->segments[0].is_entry && !line->segments[0].has_count;

	line->has_code = line->carried && line->carried->has_count && !starts_skipped;
	line->count = line->carried ? line->carried->count : 0;
	for (size_t i = 0; i < line->nsegments; i++) {
		const struct cov_segment *segment = &line->segments[i];

		if (!segment->is_entry || !segment->has_count)
			continue;
		line->has_code = true;
		if (!segment->is_gap) {
			line->nentries++;
			line->count = MAX(line->count, segment->count);
		}
	}
	if (!line->has_code)
		line->count = 0;
}

void
cov_walk_to(struct cov_line_walk *walk, uint32_t number)
{
	const struct cov_segment *list = walk->segments->list.items;
	size_t count = walk->segments->list.len;

	walk->line = (struct cov_line_view){.number = number};
	while (walk->next < count && list[walk->next].line < number)
		walk->next++;
	if (walk->next == count)
		return;
	walk->line.carried = walk->next ? &list[walk->next - 1] : NULL;
	walk->line.segments = &list[walk->next];
	for (; walk->next < count && list[walk->next].line == number; walk->next++)
		walk->line.nsegments++;
	count_line(&walk->line);
}

bool
cov_walk_next_code(struct cov_line_walk *walk)
{
	const struct cov_segment *list = walk->segments->list.items;

	while (!cov_walk_is_done(walk)) {
		bool is_in_code = walk->next && list[walk->next - 1].has_count;

		cov_walk_to(walk, is_in_code ? walk->line.number + 1 : list[walk->next].line);
		if (walk->line.has_code)
			return true;
	}
	return false;
}
