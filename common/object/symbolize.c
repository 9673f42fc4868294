/* Finds the functions, inlined or not, whose code covers an address. */
#include "object/symbolize.h"

#include "object/dwarf-private.h"

struct scope_description {
	struct span function;
	uint32_t start_line;
	struct source_frame call; /* the place in the caller */
};

/* A function's code, or an inlined copy of it. */
struct scope {
	struct die die;
	struct scope *caller; /* NULL unless inlined */
	const struct scope_description
	    *description; /* made on first use: most are never asked about */
};

/* The scopes around the DIE being visited, outermost first. */
struct open_scopes {
	ARRAY(struct scope *) scopes;
};

static bool
is_scope(const struct die *die)
{
	return die->tag == DW_TAG_subprogram || die->tag == DW_TAG_inlined_subroutine;
}

/* Closes the scopes that the walk has left, and returns the innermost that remains. */
static struct scope *
enclosing_scope(struct open_scopes *open, const struct die *die)
{
	const struct die *outer = die->parent;

	while (outer && !is_scope(outer))
		outer = outer->parent;
	for (; open->scopes.len; open->scopes.len--) {
		struct scope *scope = open->scopes.items[open->scopes.len - 1];

		if (outer && scope->die.values == outer->values)
			return scope;
	}
	return NULL;
}

static bool
add_scope(void *context, const struct die *die)
{
	struct open_scopes *open = context;

	if (!is_scope(die))
		return true;

	struct scope *outer = enclosing_scope(open, die);
	struct scope *scope = arena_alloc(&die->unit->dwarf->arena, sizeof *scope);

	*scope =
	    (struct scope){.die = *die, .caller = die->tag == DW_TAG_subprogram ? NULL : outer};
	scope->die.parent = NULL;
	*ARRAY_PUSH(open->scopes) = scope;
	die_add_ranges(die, &die->unit->scopes, scope);
	return true;
}

static struct scope *
innermost_scope(struct unit *unit, uint64_t address)
{
	if (!unit->scopes_are_mapped) {
		struct open_scopes open = {0};

		unit_walk(unit, add_scope, &open);
		free(open.scopes.items);
		range_map_finish(&unit->scopes, LAST_ADDED_WINS, &unit->dwarf->arena);
		unit->scopes_are_mapped = true;
	}
	return range_map_find(&unit->scopes, address);
}

static uint32_t
number_or_zero(const struct die *die, enum dwarf_attribute name)
{
	uint64_t number = 0;

	die_number(die, name, &number);
	return (uint32_t)number;
}

static const struct scope_description *
describe_scope(struct scope *scope)
{
	const struct die *die = &scope->die;

	if (scope->description)
		return scope->description;

	struct scope_description *d = arena_array(&die->unit->dwarf->arena, 1, sizeof *d);

	d->function = die_function_name(die);
	d->start_line = die_declared_line(die);
	d->call.file = unit_file(die->unit, number_or_zero(die, DW_AT_call_file));
	d->call.line = number_or_zero(die, DW_AT_call_line);
	d->call.column = number_or_zero(die, DW_AT_call_column);
	d->call.discriminator = number_or_zero(die, DW_AT_GNU_discriminator);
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

	struct scope *scope = innermost_scope(unit, address);
	const struct line_row *row = unit_line(unit, address);
	struct source_frame frame = {0};

	if (row)
		frame = (struct source_frame){.file = unit_file(unit, row->file),
					      .line = row->line,
					      .column = row->column,
					      .discriminator = row->discriminator};
	if (row && !scope)
		*ARRAY_PUSH(stack->frames) = frame;
	for (; scope; scope = scope->caller) {
		const struct scope_description *description = describe_scope(scope);

		frame.function = description->function;
		frame.start_line = description->start_line;
		*ARRAY_PUSH(stack->frames) = frame;
		frame = description->call;
	}
	return !failed(dwarf->error);
}
