/* Reads the annotations that clang attaches to its __profc_ and __profbm_ variables. */
#include "formats/raw/debug-counters.h"

#include "base/diag.h"

enum { HAS_NAME = 1, HAS_HASH = 2, HAS_COUNT = 4, HAS_ALL = 7 };

/* A function's MC/DC bitmap. The debug information has a variable for it, like the counters'. */
struct bitmap {
	size_t function; /* the offset of the function's entry in the debug information */
	struct span name;
	uint64_t offset, size;
};

/* The state of a walk through the debug information. */
struct probe_search {
	struct probe_points *points;
	uint64_t section_start;
	struct probe_point point;
	/* Which annotations of the current variable were found, as HAS_ bits. */
	unsigned found;
	uint64_t bitmap_bits;
	size_t incomplete;
	const struct elf_section *bitmap_section;
	struct bitmap bitmap; /* the most recent bitmap */
	size_t last_function; /* the offset of the entry of the most recent probe's function */
};

static bool
take_annotation(void *context, const struct die *die)
{
	struct probe_search *s = context;
	struct span name;

	if (die->tag != DW_TAG_LLVM_annotation || !die_string(die, DW_AT_name, &name))
		return true;
	if (span_is(name, "Function Name") && die_string(die, DW_AT_const_value, &s->point.name))
		s->found |= HAS_NAME;
	else if (span_is(name, "CFG Hash") && die_number(die, DW_AT_const_value, &s->point.hash))
		s->found |= HAS_HASH;
	else if (span_is(name, "Num Counters") &&
		 die_number(die, DW_AT_const_value, &s->point.count))
		s->found |= HAS_COUNT;
	else if (span_is(name, "Num BitmapBits"))
		die_number(die, DW_AT_const_value, &s->bitmap_bits);
	return true;
}

/*
 * Attaches the latest bitmap to the latest probe if they belong to one function. It is called after
 * each, because they may come in either order.
 */
static void
pair_bitmap(struct probe_search *s)
{
	if (s->points->list.len == 0 || s->bitmap.function != s->last_function)
		return;

	struct probe_point *point = &s->points->list.items[s->points->list.len - 1];

	if (span_compare(point->name, s->bitmap.name) == 0) {
		point->bitmap_offset = s->bitmap.offset;
		point->bitmap_size = s->bitmap.size;
	}
}

static bool
take_bitmap(struct probe_search *s, const struct die *die)
{
	uint64_t address = 0;

	s->found = 0;
	s->bitmap_bits = 0;
	if (!die_walk_below(die, take_annotation, s))
		return false;
	die_static_address(die, &address);

	const uint64_t offset = address - s->bitmap_section->address;

	if (s->found & HAS_NAME && offset < s->bitmap_section->size)
		s->bitmap = (struct bitmap){die->parent->values, s->point.name, offset,
					    saturating_add(s->bitmap_bits, 7) / 8};
	pair_bitmap(s);
	return true;
}

static bool
take_variable(void *context, const struct die *die)
{
	struct probe_search *s = context;
	const struct die *function = die->parent;
	struct span name;
	uint64_t address = 0;

	if (die->tag != DW_TAG_variable || !function || function->tag != DW_TAG_subprogram ||
	    !die_string(die, DW_AT_name, &name))
		return true;
	if (s->bitmap_section && span_starts(name, SPAN("__profbm_")))
		return take_bitmap(s, die);
	if (!span_starts(name, SPAN("__profc_")))
		return true;
	s->point = (struct probe_point){.symbol = die_function_name(function),
					.file = die_declared_file(function),
					.line = die_declared_line(function)};
	s->found = 0;
	if (!die_walk_below(die, take_annotation, s))
		return false;
	die_static_address(die, &address);
	s->point.offset = address - s->section_start;
	/* Skip a function that the linker discarded: its address is outside the section. */
	if (s->point.offset >= s->points->section_size)
		return true;
	if (s->found != HAS_ALL) {
		s->incomplete++;
		return true;
	}
	*ARRAY_PUSH(s->points->list) = s->point;
	s->last_function = function->values;
	pair_bitmap(s);
	return true;
}

bool
probe_points_read(struct probe_points *points, const struct elf *elf, struct dwarf *dwarf,
		  const char *path, struct error *error)
{
	const struct elf_section *section = elf_find_section(elf, COUNTERS_SECTION);

	if (!section)
		return fail(error,
			    "no section " COUNTERS_SECTION ": it was not built for profiling");

	struct probe_search search = {.points = points,
				      .section_start = section->address,
				      .bitmap_section = elf_find_section(elf, BITMAPS_SECTION)};

	points->section_size = section->size;
	if (!dwarf_walk(dwarf, take_variable, &search))
		return false;
	if (search.incomplete)
		warn("%s: the counters of %zu functions are not fully described, and are left out",
		     path, search.incomplete);
	return points->list.len ||
	       fail(error, "its debug information describes no counters: it was not built with "
			   "-mllvm -profile-correlate=debug-info");
}
