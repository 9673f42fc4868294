#include "coverage/exclusions.h"

#include "base/sort.h"

void
cov_ranges_add(line_ranges *ranges, uint32_t first, uint32_t last)
{
	const size_t count = ranges->len;

	if (first > last)
		return;
	if (count && first >= ranges->items[count - 1].first &&
	    first <= (uint64_t)ranges->items[count - 1].last + 1)
		ranges->items[count - 1].last = MAX(ranges->items[count - 1].last, last);
	else
		*ARRAY_PUSH(*ranges) = (struct line_range){first, last};
}

static int
compare_ranges(const void *a, const void *b)
{
	const struct line_range *left = a, *right = b;

	return COMPARE(left->first, right->first);
}

void
cov_ranges_settle(line_ranges *ranges)
{
	line_ranges unsettled = *ranges;

	*ranges = (line_ranges){0};
	sort_stable(unsettled.items, unsettled.len, sizeof *unsettled.items, compare_ranges);
	for (size_t i = 0; i < unsettled.len; i++)
		cov_ranges_add(ranges, unsettled.items[i].first, unsettled.items[i].last);
	free(unsettled.items);
}

void
cov_ranges_add_all_but(line_ranges *ranges, const line_ranges *others)
{
	uint64_t next = 0;

	for (size_t i = 0; i < others->len; i++) {
		if (next < others->items[i].first)
			cov_ranges_add(ranges, (uint32_t)next, others->items[i].first - 1);
		next = (uint64_t)others->items[i].last + 1;
	}
	if (next <= COV_LAST_LINE)
		cov_ranges_add(ranges, (uint32_t)next, COV_LAST_LINE);
}

bool
cov_ranges_have_all(const line_ranges *ranges, uint32_t first, uint32_t last)
{
	size_t low = 0, high = ranges->len;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (ranges->items[middle].first <= first)
			low = middle + 1;
		else
			high = middle;
	}
	return low && last <= ranges->items[low - 1].last;
}

void
cov_ranges_put_fields(range_fields *fields, const line_ranges *ranges, enum tag tag)
{
	for (size_t i = 0; i < ranges->len; i++)
		*ARRAY_PUSH(*fields) = (struct field){
		    .tag = tag, .place = place_of(ranges->items[i].first, ranges->items[i].last)};
}

void
cov_ranges_add_fields(line_ranges *ranges, const struct record *record, enum tag tag)
{
	for (uint32_t i = 0; i < record->nfields; i++) {
		const struct field *field = &record->fields[i];
		const uint32_t first = place_major(field->place);

		/* A single line may be written without its end, which then reads as 0. */
		if (field->tag == tag)
			cov_ranges_add(ranges, first, MAX(first, place_minor(field->place)));
	}
}

void
cov_exclusions_add_record(struct cov_exclusions *exclusions, const struct record *record)
{
	cov_ranges_add_fields(&exclusions->lines, record, TAG_LINES);
	cov_ranges_add_fields(&exclusions->branches, record, TAG_BRANCHES);
}

static void
add_all(line_ranges *ranges, const line_ranges *more)
{
	for (size_t i = 0; i < more->len; i++)
		cov_ranges_add(ranges, more->items[i].first, more->items[i].last);
}

void
cov_exclusions_add(struct cov_exclusions *exclusions, const struct cov_exclusions *more)
{
	add_all(&exclusions->lines, &more->lines);
	add_all(&exclusions->branches, &more->branches);
}

void
cov_ranges_add_difference(line_ranges *ranges, const line_ranges *lines, const line_ranges *but)
{
	line_ranges others = {0};

	cov_ranges_add_all_but(&others, lines);
	add_all(&others, but);
	cov_ranges_settle(&others);
	cov_ranges_add_all_but(ranges, &others);
	free(others.items);
}

/* The lines that both sets have are all but those that either lacks. */
static void
intersect(line_ranges *ranges, const line_ranges *other)
{
	line_ranges lacking = {0};

	cov_ranges_add_all_but(&lacking, ranges);
	cov_ranges_add_all_but(&lacking, other);
	cov_ranges_settle(&lacking);
	ranges->len = 0;
	cov_ranges_add_all_but(ranges, &lacking);
	free(lacking.items);
}

void
cov_exclusions_intersect(struct cov_exclusions *exclusions, const struct cov_exclusions *other)
{
	intersect(&exclusions->lines, &other->lines);
	intersect(&exclusions->branches, &other->branches);
}

void
cov_exclusions_settle(struct cov_exclusions *exclusions)
{
	cov_ranges_settle(&exclusions->lines);
	cov_ranges_settle(&exclusions->branches);
}

void
cov_exclusions_free(struct cov_exclusions *exclusions)
{
	free(exclusions->lines.items);
	free(exclusions->branches.items);
}
