/* Finds the functions, inlined or not, whose code covers an address. */
#include "object/symbolize.h"

#include "object/dwarf-private.h"

struct scope_description {
	struct span function;
	uint32_t start_line;
	uint32_t call_line, call_column, call_discriminator;
	const struct source_file *call_file;
};

/* A function's code, or an inlined copy of it. There are many, so it keeps only part of its DIE. */
struct scope {
	const struct abbrev *abbrev;
	size_t values;
	struct scope *caller; /* NULL unless inlined */
	/* Made on first use, since most are never asked about. */
	const struct scope_description *description;
};

/* A function with code. The calls inlined in it are decoded only if it is asked about. */
struct function {
	struct dwarf_function summary;
	struct unit *unit; /* which holds its DIEs */
	struct scope scope;
	struct function *next;
	bool calls_are_mapped;
	struct range_map calls; /* maps addresses to the innermost inlined scope */
};

struct function_search {
	struct unit *unit;
	struct function **last;
	struct range_map ranges; /* of the DIE being visited */
};

struct call_search {
	struct arena *arena;
	struct function *function;
	ARRAY(struct scope *) open; /* the scopes around the DIE being visited, outermost first */
};

static struct scope
scope_of(const struct die *die, struct scope *caller)
{
	return (struct scope){.abbrev = die->abbrev, .values = die->values, .caller = caller};
}

static struct die
die_of(const struct function *function, const struct scope *scope)
{
	return (struct die){.tag = scope->abbrev->tag,
			    .unit = function->unit,
			    .abbrev = scope->abbrev,
			    .values = scope->values};
}

static bool
add_function(void *context, const struct die *die)
{
	struct function_search *search = context;
	struct arena *arena = &search->unit->dwarf->arena;
	struct range_map *found = &search->ranges;

	if (die->tag != DW_TAG_subprogram)
		return true;
	found->ranges.len = 0;
	die_add_ranges(die, found, NULL);

	/* Linkers move the code that they discard to address 0, or to where its range is empty. */
	size_t count = 0;

	for (size_t i = 0; i < found->ranges.len; i++)
		if (found->ranges.items[i].start)
			found->ranges.items[count++] = found->ranges.items[i];
	if (!count)
		return true;

	struct function *function = arena_alloc(arena, sizeof *function);
	struct code_range *ranges = arena_array(arena, count, sizeof *ranges);

	for (size_t i = 0; i < count; i++) {
		ranges[i] =
		    (struct code_range){found->ranges.items[i].start, found->ranges.items[i].end};
		range_map_add(&search->unit->code, ranges[i].start, ranges[i].end, function);
	}
	*function = (struct function){.summary = {.ranges = ranges, .range_count = count},
				      .unit = die->unit,
				      .scope = scope_of(die, NULL)};
	*search->last = function;
	search->last = &function->next;
	return true;
}

static void
map_functions(struct unit *unit)
{
	if (unit->functions_are_mapped)
		return;

	struct function_search search = {.unit = unit, .last = &unit->functions};

	unit_walk(unit, add_function, &search);
	free(search.ranges.ranges.items);
	range_map_finish(&unit->code, LAST_ADDED_WINS, &unit->dwarf->arena);
	unit->functions_are_mapped = true;
}

static struct function *
function_at(struct unit *unit, uint64_t address)
{
	map_functions(unit);
	return range_map_find(&unit->code, address);
}

/*
 * Closes the scopes that the walk has left, and returns the innermost that remains. Returns NULL
 * within a nested function, which has its own map.
 */
static struct scope *
enclosing_scope(struct call_search *search, const struct die *die)
{
	const struct die *outer = die->parent;

	while (outer->tag != DW_TAG_subprogram && outer->tag != DW_TAG_inlined_subroutine)
		outer = outer->parent;
	for (size_t depth = search->open.len; depth; depth--) {
		struct scope *scope = search->open.items[depth - 1];

		if (scope->values == outer->values) {
			search->open.len = depth;
			return scope;
		}
	}
	return NULL;
}

static bool
add_call(void *context, const struct die *die)
{
	struct call_search *search = context;
	struct scope *caller =
	    die->tag == DW_TAG_inlined_subroutine ? enclosing_scope(search, die) : NULL;

	if (!caller)
		return true;

	struct scope *scope = arena_alloc(search->arena, sizeof *scope);

	*scope = scope_of(die, caller);
	*ARRAY_PUSH(search->open) = scope;
	die_add_ranges(die, &search->function->calls, scope);
	return true;
}

static struct scope *
innermost_scope(struct dwarf *dwarf, struct function *function, uint64_t address)
{
	if (!function->calls_are_mapped) {
		struct call_search search = {.arena = &dwarf->calls, .function = function};
		const struct die die = die_of(function, &function->scope);

		*ARRAY_PUSH(search.open) = &function->scope;
		die_walk_below(&die, add_call, &search);
		free(search.open.items);
		range_map_finish(&function->calls, LAST_ADDED_WINS, search.arena);
		function->calls_are_mapped = true;
		*ARRAY_PUSH(dwarf->functions_with_calls) = function;
	}

	struct scope *inlined = range_map_find(&function->calls, address);

	return inlined ? inlined : &function->scope;
}

static uint32_t
number_or_zero(const struct die *die, enum dwarf_attribute name)
{
	uint64_t number = 0;

	die_number(die, name, &number);
	return (uint32_t)number;
}

static const struct scope_description *
describe_scope(struct dwarf *dwarf, const struct function *function, struct scope *scope)
{
	if (scope->description)
		return scope->description;

	const struct die die = die_of(function, scope);
	struct scope_description *d = arena_alloc(&dwarf->calls, sizeof *d);

	d->function = die_function_name(&die);
	d->start_line = die_declared_line(&die);
	d->call_file = unit_file(die.unit, number_or_zero(&die, DW_AT_call_file));
	d->call_line = number_or_zero(&die, DW_AT_call_line);
	d->call_column = number_or_zero(&die, DW_AT_call_column);
	d->call_discriminator = number_or_zero(&die, DW_AT_GNU_discriminator);
	scope->description = d;
	return d;
}

bool
symbolize(struct dwarf *dwarf, uint64_t address, struct inline_stack *stack)
{
	struct unit *unit = unit_of_code(dwarf, address);

	stack->frames.len = 0;
	if (!unit)
		return !failed(dwarf->error);

	struct function *function = function_at(unit, address);
	struct scope *scope = function ? innermost_scope(dwarf, function, address) : NULL;
	const struct line_row *row = unit_line(unit, address);

	if (row)
		*ARRAY_PUSH(stack->frames) =
		    (struct source_frame){.file = *unit_file(unit, row->file),
					  .line = row->line,
					  .column = row->column,
					  .discriminator = row->discriminator};
	else if (scope)
		*ARRAY_PUSH(stack->frames) = (struct source_frame){0};

	/* A scope names the function of its own frame, and the place in the next. */
	for (; scope; scope = scope->caller) {
		const struct scope_description *d = describe_scope(dwarf, function, scope);
		struct source_frame *frame = &stack->frames.items[stack->frames.len - 1];

		frame->function = d->function;
		frame->start_line = d->start_line;
		if (scope->caller)
			*ARRAY_PUSH(stack->frames) =
			    (struct source_frame){.file = *d->call_file,
						  .line = d->call_line,
						  .column = d->call_column,
						  .discriminator = d->call_discriminator};
	}
	return !failed(dwarf->error);
}

void
dwarf_forget_calls(struct dwarf *dwarf)
{
	for (size_t i = 0; i < dwarf->functions_with_calls.len; i++) {
		struct function *function = dwarf->functions_with_calls.items[i];

		function->calls_are_mapped = false;
		function->calls = (struct range_map){0};
		function->scope.description = NULL;
	}
	dwarf->functions_with_calls.len = 0;
	arena_reset(&dwarf->calls);
}

static const struct dwarf_function *
summarize(struct function *function)
{
	if (!function->summary.name.ptr) {
		const struct die die = die_of(function, &function->scope);

		function->summary.name = die_function_name(&die);
	}
	return &function->summary;
}

const struct dwarf_function *
dwarf_function_at(struct dwarf *dwarf, uint64_t address)
{
	struct unit *unit = unit_of_code(dwarf, address);
	struct function *function = unit ? function_at(unit, address) : NULL;

	return function ? summarize(function) : NULL;
}

bool
dwarf_list_functions(struct dwarf *dwarf,
		     void (*visit)(void *context, const struct dwarf_function *function),
		     void *context)
{
	for (size_t i = 0; i < dwarf->units.len && !failed(dwarf->error); i++) {
		struct unit *unit = &dwarf->units.items[i];

		map_functions(unit);
		for (struct function *f = unit->functions; f; f = f->next)
			visit(context, summarize(f));
	}
	return !failed(dwarf->error);
}

bool
dwarf_has_only_lines_at(struct dwarf *dwarf, uint64_t address)
{
	enum { DW_LANG_Mips_Assembler = 0x8001 }; /* which every assembler gives */
	struct unit *unit = unit_of_code(dwarf, address);

	if (!unit || !unit_load(unit) ||
	    number_or_zero(&unit->root, DW_AT_language) == DW_LANG_Mips_Assembler)
		return false;
	if (!unit->declarations_were_sought) {
		map_functions(unit);
		for (struct function *f = unit->functions; f && !unit->has_declarations;
		     f = f->next) {
			const struct die die = die_of(f, &f->scope);

			unit->has_declarations = die_declared_line(&die) != 0;
		}
		unit->declarations_were_sought = true;
	}
	return !unit->has_declarations && unit_line(unit, address);
}

struct span
dwarf_producer_at(struct dwarf *dwarf, uint64_t address)
{
	struct unit *unit = unit_of_code(dwarf, address);
	struct span producer = SPAN("");

	if (unit && (unit = unit_with_dies(unit)))
		die_string(&unit->root, DW_AT_producer, &producer);
	return producer;
}
