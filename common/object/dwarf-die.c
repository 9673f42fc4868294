/* Walking the tree of DIEs, and reading their attributes. */
#include <inttypes.h>

#include "base/bounds.h"
#include "object/dwarf-private.h"

enum { DW_OP_addr = 0x03, DW_OP_addrx = 0xa1, DW_OP_GNU_addr_index = 0xfb };

/* Real chains of origins and specifications have three DIEs at most; damaged ones may loop. */
enum { ORIGINS_MAX = 16 };

/* The offset must not be past the unit's end. */
static struct cursor
unit_cursor(const struct unit *unit, size_t offset)
{
	struct cursor c = unit->dwarf->info;

	c.len = unit->end;
	c.pos = offset;
	return c;
}

/* Reads the start of a DIE. Returns false at the 0 that ends a list of children. */
static bool
read_code(struct unit *unit, struct cursor *c, struct die *die)
{
	uint64_t code = cur_uleb(c);

	if (code == 0)
		return false;

	const struct abbrev *abbrev = abbrev_find(unit->abbrevs, code);

	if (!abbrev)
		return cur_fail(c, "expected the code of an abbreviation, found %" PRIu64, code);
	*die = (struct die){.tag = abbrev->tag, .unit = unit, .abbrev = abbrev, .values = c->pos};
	return true;
}

bool
die_at(struct unit *unit, uint64_t offset, struct die *die)
{
	struct cursor c = unit_cursor(unit, 0);

	return cur_seek(&c, offset) && read_code(unit, &c, die);
}

static void
skip_values(const struct die *die, struct cursor *c, size_t count)
{
	const struct attribute_spec *specs = die->abbrev->specs;
	size_t pending = 0;

	for (size_t i = 0; i < count; i++) {
		if (specs[i].size != SIZE_VARIES) {
			pending += specs[i].size;
			continue;
		}
		cur_take(c, pending);
		pending = 0;
		value_read(c, specs[i].form, die->unit->encoding);
	}
	cur_take(c, pending);
}

struct walk {
	struct cursor cursor;
	die_visitor *visit;
	void *context;
};

/* Visits a DIE's descendants. The cursor starts at its values, and ends after the last of them. */
static bool
/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded */
walk_children(struct walk *walk, const struct die *parent, uint32_t depth)
{
	struct cursor *c = &walk->cursor;
	struct die child;

	if (depth > LIMIT_NESTING)
		return cur_fail(c, "expected at most %" PRIu32 " levels of entries, found more",
				LIMIT_NESTING);
	if (parent->abbrev->size == SIZE_MAX)
		skip_values(parent, c, parent->abbrev->count);
	else
		cur_take(c, parent->abbrev->size);
	while (parent->abbrev->has_children && cur_more(c) && read_code(parent->unit, c, &child)) {
		child.parent = parent;
		if (!walk->visit(walk->context, &child) || !walk_children(walk, &child, depth + 1))
			return false;
	}
	return cur_ok(c);
}

bool
die_walk_below(const struct die *die, die_visitor *visit, void *context)
{
	struct walk walk = {unit_cursor(die->unit, die->values), visit, context};

	return walk_children(&walk, die, 0);
}

/* Returns the number of attributes if the DIE lacks this one. */
static size_t
attribute_index(const struct die *die, enum dwarf_attribute name)
{
	size_t index = 0;

	while (index < die->abbrev->count && die->abbrev->specs[index].name != name)
		index++;
	return index;
}

struct value
die_value(const struct die *die, enum dwarf_attribute name)
{
	const size_t index = attribute_index(die, name);

	if (index == die->abbrev->count)
		return (struct value){.class = VALUE_NONE};

	const struct attribute_spec *spec = &die->abbrev->specs[index];
	struct cursor c = unit_cursor(die->unit, die->values);

	if (spec->form == DW_FORM_implicit_const)
		return (struct value){.class = VALUE_NUMBER,
				      .number = (uint64_t)spec->implicit_value};
	skip_values(die, &c, index);
	return value_read(&c, spec->form, die->unit->encoding);
}

bool
die_number(const struct die *die, enum dwarf_attribute name, uint64_t *number)
{
	struct value value = die_value(die, name);

	if (value.class == VALUE_NUMBER)
		*number = value.number;
	return value.class == VALUE_NUMBER;
}

bool
die_address(const struct die *die, enum dwarf_attribute name, uint64_t *address)
{
	return value_address(die->unit, die_value(die, name), address);
}

bool
die_string(const struct die *die, enum dwarf_attribute name, struct span *string)
{
	return value_string(die->unit, die_value(die, name), string);
}

bool
die_static_address(const struct die *die, uint64_t *address)
{
	const struct unit *unit = die->unit;
	struct value location = die_value(die, DW_AT_location);

	if (location.class != VALUE_BLOCK || location.bytes.len == 0)
		return false;

	struct cursor c = unit->dwarf->info;

	cur_seek(&c, (size_t)(span_bytes(location.bytes) - c.base));
	c = cur_section(&c, location.bytes.len, c.section);
	switch (cur_u8(&c)) {
	case DW_OP_addr:
		*address = cur_uint(&c, unit->encoding.address_size);
		return cur_ok(&c);
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		*address = unit_address(unit, cur_uleb(&c));
		return cur_ok(&c);
	default:
		return false;
	}
}

static bool
follow_reference(const struct die *die, enum dwarf_attribute name, struct die *target)
{
	struct value value = die_value(die, name);
	struct unit *unit = die->unit;

	if (value.class == VALUE_UNIT_REFERENCE)
		return die_at(unit, saturating_add(unit->start, value.number), target);
	if (value.class == VALUE_REFERENCE)
		unit = unit_at(unit->dwarf, value.number);
	else if (value.class == VALUE_SUPPLEMENT_REFERENCE && dwarf_supplement(unit->dwarf))
		unit = unit_at(unit->dwarf->supplement, value.number);
	else
		return false;
	return unit && unit_load(unit) && die_at(unit, value.number, target);
}

static bool
has_attribute(const struct die *die, enum dwarf_attribute name)
{
	return attribute_index(die, name) < die->abbrev->count;
}

/*
 * Returns an attribute of the DIE or, failing that, of its specification or abstract origin. Sets
 * *owner to the unit that the value came from.
 */
static struct value
inherited_value(const struct die *die, enum dwarf_attribute name, struct unit **owner)
{
	struct die origins[ORIGINS_MAX];

	for (size_t i = 0; i < ORIGINS_MAX && !has_attribute(die, name); die = &origins[i++])
		if (!follow_reference(die, DW_AT_specification, &origins[i]) &&
		    !follow_reference(die, DW_AT_abstract_origin, &origins[i]))
			break;
	*owner = die->unit;
	return die_value(die, name);
}

struct span
die_function_name(const struct die *die)
{
	static const enum dwarf_attribute names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name,
						     DW_AT_name};
	struct span name = SPAN("");

	for (size_t i = 0; i < COUNT_OF(names) && !name.len; i++) {
		struct unit *unit;
		struct value value = inherited_value(die, names[i], &unit);

		value_string(unit, value, &name);
	}
	return name;
}

uint32_t
die_declared_line(const struct die *die)
{
	struct unit *unit;
	struct value value = inherited_value(die, DW_AT_decl_line, &unit);

	return value.class == VALUE_NUMBER ? (uint32_t)value.number : 0;
}

struct source_file
die_declared_file(const struct die *die)
{
	struct unit *unit;
	struct value value = inherited_value(die, DW_AT_decl_file, &unit);

	return value.class == VALUE_NUMBER ? *unit_file(unit, value.number)
					   : (struct source_file){0};
}
