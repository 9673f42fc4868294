/*
 * Decodes the values that DWARF stores: their forms, the tables of strings and addresses that they
 * point into, and the lengths and encodings that start each table.
 */
#include <inttypes.h>

#include "object/dwarf-private.h"

enum { DW_FORM_ref_addr = 0x10, DW_FORM_indirect = 0x16 };
enum { DW_FORM_GNU_addr_index = 0x1f01, DW_FORM_GNU_str_index };
enum { DW_FORM_GNU_ref_alt = 0x1f20, DW_FORM_GNU_strp_alt };
enum { DW_FORM_LLVM_addrx_offset = 0x2001 };

/* How a form stores its number: in 1 to 8 bytes, or in one of these ways. */
enum { UNKNOWN_FORM, AS_ULEB = 9, AS_SLEB, AS_ADDRESS, AS_OFFSET, AS_NOTHING, AS_ONE, AS_SIXTEEN };

/* Each form's class and storage, by its code. For a block, the stored number is its length. */
static const struct form {
	enum value_class class;
	uint8_t storage;
} forms[] = {
    [0x01] = {VALUE_ADDRESS, AS_ADDRESS},	    /* addr */
    [0x03] = {VALUE_BLOCK, 2},			    /* block2 */
    [0x04] = {VALUE_BLOCK, 4},			    /* block4 */
    [0x05] = {VALUE_NUMBER, 2},			    /* data2 */
    [0x06] = {VALUE_NUMBER, 4},			    /* data4 */
    [0x07] = {VALUE_NUMBER, 8},			    /* data8 */
    [0x08] = {VALUE_STRING, AS_NOTHING},	    /* string */
    [0x09] = {VALUE_BLOCK, AS_ULEB},		    /* block */
    [0x0a] = {VALUE_BLOCK, 1},			    /* block1 */
    [0x0b] = {VALUE_NUMBER, 1},			    /* data1 */
    [0x0c] = {VALUE_NUMBER, 1},			    /* flag */
    [0x0d] = {VALUE_NUMBER, AS_SLEB},		    /* sdata */
    [0x0e] = {VALUE_STRING_OFFSET, AS_OFFSET},	    /* strp */
    [0x0f] = {VALUE_NUMBER, AS_ULEB},		    /* udata */
    [0x10] = {VALUE_REFERENCE, AS_OFFSET},	    /* ref_addr */
    [0x11] = {VALUE_UNIT_REFERENCE, 1},		    /* ref1 */
    [0x12] = {VALUE_UNIT_REFERENCE, 2},		    /* ref2 */
    [0x13] = {VALUE_UNIT_REFERENCE, 4},		    /* ref4 */
    [0x14] = {VALUE_UNIT_REFERENCE, 8},		    /* ref8 */
    [0x15] = {VALUE_UNIT_REFERENCE, AS_ULEB},	    /* ref_udata */
    [0x17] = {VALUE_NUMBER, AS_OFFSET},		    /* sec_offset */
    [0x18] = {VALUE_BLOCK, AS_ULEB},		    /* exprloc */
    [0x19] = {VALUE_NUMBER, AS_ONE},		    /* flag_present */
    [0x1a] = {VALUE_STRING_INDEX, AS_ULEB},	    /* strx */
    [0x1b] = {VALUE_ADDRESS_INDEX, AS_ULEB},	    /* addrx */
    [0x1c] = {VALUE_SUPPLEMENT_REFERENCE, 4},	    /* ref_sup4 */
    [0x1d] = {VALUE_SUPPLEMENT_STRING, AS_OFFSET},  /* strp_sup */
    [0x1e] = {VALUE_BLOCK, AS_SIXTEEN},		    /* data16 */
    [0x1f] = {VALUE_LINE_STRING_OFFSET, AS_OFFSET}, /* line_strp */
    [0x20] = {VALUE_NONE, 8},			    /* ref_sig8 */
    [0x21] = {VALUE_NUMBER, AS_NOTHING},	    /* implicit_const */
    [0x22] = {VALUE_LIST_INDEX, AS_ULEB},	    /* loclistx */
    [0x23] = {VALUE_LIST_INDEX, AS_ULEB},	    /* rnglistx */
    [0x24] = {VALUE_SUPPLEMENT_REFERENCE, 8},	    /* ref_sup8 */
    [0x25] = {VALUE_STRING_INDEX, 1},		    /* strx1 */
    [0x26] = {VALUE_STRING_INDEX, 2},		    /* strx2 */
    [0x27] = {VALUE_STRING_INDEX, 3},		    /* strx3 */
    [0x28] = {VALUE_STRING_INDEX, 4},		    /* strx4 */
    [0x29] = {VALUE_ADDRESS_INDEX, 1},		    /* addrx1 */
    [0x2a] = {VALUE_ADDRESS_INDEX, 2},		    /* addrx2 */
    [0x2b] = {VALUE_ADDRESS_INDEX, 3},		    /* addrx3 */
    [0x2c] = {VALUE_ADDRESS_INDEX, 4},		    /* addrx4 */
};

static struct form
describe_form(uint64_t code, uint16_t version)
{
	if (code == DW_FORM_ref_addr && version == 2)
		return (struct form){VALUE_REFERENCE, AS_ADDRESS};
	if (code < COUNT_OF(forms))
		return forms[code];
	switch (code) {
	case DW_FORM_GNU_addr_index:
	case DW_FORM_LLVM_addrx_offset:
		return (struct form){VALUE_ADDRESS_INDEX, AS_ULEB};
	case DW_FORM_GNU_str_index:
		return (struct form){VALUE_STRING_INDEX, AS_ULEB};
	case DW_FORM_GNU_ref_alt:
		return (struct form){VALUE_SUPPLEMENT_REFERENCE, AS_OFFSET};
	case DW_FORM_GNU_strp_alt:
		return (struct form){VALUE_SUPPLEMENT_STRING, AS_OFFSET};
	default:
		return (struct form){VALUE_NONE, UNKNOWN_FORM};
	}
}

uint8_t
form_size(uint64_t form, struct encoding encoding)
{
	const struct form how = describe_form(form, encoding.version);

	if (how.class == VALUE_BLOCK || how.class == VALUE_STRING)
		return SIZE_VARIES;
	switch (how.storage) {
	case AS_ADDRESS:
		return encoding.address_size;
	case AS_OFFSET:
		return encoding.offset_size;
	case AS_NOTHING:
	case AS_ONE:
		return 0;
	case AS_ULEB:
	case AS_SLEB:
	case UNKNOWN_FORM:
		return SIZE_VARIES;
	default:
		return how.storage;
	}
}

static uint64_t
read_number(struct cursor *c, uint8_t storage, struct encoding encoding)
{
	switch (storage) {
	case AS_ULEB:
		return cur_uleb(c);
	case AS_SLEB:
		return (uint64_t)cur_sleb(c);
	case AS_ADDRESS:
		return cur_uint(c, encoding.address_size);
	case AS_OFFSET:
		return cur_uint(c, encoding.offset_size);
	case AS_NOTHING:
		return 0;
	case AS_ONE:
		return 1;
	case AS_SIXTEEN:
		return 16;
	default:
		return cur_uint(c, storage);
	}
}

struct value
value_read(struct cursor *c, uint64_t form, struct encoding encoding)
{
	if (form == DW_FORM_indirect)
		form = cur_uleb(c);

	const struct form how = describe_form(form, encoding.version);
	const uint64_t number = read_number(c, how.storage, encoding);
	struct span bytes = {0};
	uint32_t addend = 0;

	if (how.storage == UNKNOWN_FORM)
		cur_error(c, "expected a known form of value, found 0x%" PRIx64, form);
	else if (form == DW_FORM_LLVM_addrx_offset)
		addend = cur_u32(c);
	else if (how.class == VALUE_BLOCK)
		bytes = cur_span(c, number);
	else if (how.class == VALUE_STRING)
		bytes = cur_string(c);
	return (struct value){cur_ok(c) ? how.class : VALUE_NONE, number, addend, bytes};
}

uint64_t
table_entry(struct cursor section, uint64_t base, uint64_t index, unsigned size)
{
	cur_seek(&section, saturating_add(base, saturating_mul(index, size)));
	return cur_uint(&section, size);
}

uint64_t
unit_address(const struct unit *unit, uint64_t index)
{
	return table_entry(unit->dwarf->addr, unit->addr_base, index, unit->encoding.address_size);
}

bool
value_address(const struct unit *unit, struct value value, uint64_t *address)
{
	if (value.class != VALUE_ADDRESS && value.class != VALUE_ADDRESS_INDEX)
		return false;
	*address = value.class == VALUE_ADDRESS ? value.number
						: unit_address(unit, value.number) + value.addend;
	return true;
}

static bool
string_at(struct cursor section, uint64_t offset, struct span *string)
{
	cur_seek(&section, offset);
	*string = cur_string(&section);
	return cur_ok(&section);
}

bool
value_string(const struct unit *unit, struct value value, struct span *string)
{
	const struct dwarf *dwarf = unit->dwarf;

	switch (value.class) {
	case VALUE_STRING:
		*string = value.bytes;
		return true;
	case VALUE_STRING_OFFSET:
		return string_at(dwarf->str, value.number, string);
	case VALUE_LINE_STRING_OFFSET:
		return string_at(dwarf->line_str, value.number, string);
	case VALUE_STRING_INDEX:
		return string_at(dwarf->str,
				 table_entry(dwarf->str_offsets, unit->str_offsets_base,
					     value.number, unit->encoding.offset_size),
				 string);
	case VALUE_SUPPLEMENT_STRING:
		dwarf = dwarf_supplement(unit->dwarf);
		return dwarf && string_at(dwarf->str, value.number, string);
	case VALUE_NONE:
	case VALUE_NUMBER:
	case VALUE_BLOCK:
	case VALUE_ADDRESS:
	case VALUE_ADDRESS_INDEX:
	case VALUE_LIST_INDEX:
	case VALUE_UNIT_REFERENCE:
	case VALUE_REFERENCE:
	case VALUE_SUPPLEMENT_REFERENCE:
		break;
	}
	return false;
}

bool
dwarf_spend(struct dwarf *dwarf, const struct cursor *place, uint64_t bytes)
{
	if (bytes > dwarf->budget)
		return cur_fail(place, "expected separate tables, found the same bytes in many");
	dwarf->budget -= bytes;
	return cur_ok(place);
}

struct cursor
dwarf_contribution(struct cursor *c, uint8_t *offset_size)
{
	uint32_t length = cur_u32(c);

	*offset_size = length == UINT32_MAX ? 8 : 4;
	return cur_section(c, length == UINT32_MAX ? cur_u64(c) : length, c->section);
}

bool
encoding_check(struct encoding encoding, const struct cursor *place)
{
	if (encoding.version < 2 || encoding.version > 5)
		return cur_fail(place, "expected DWARF version 2 to 5, found %u", encoding.version);
	if (encoding.address_size < 1 || encoding.address_size > 8)
		return cur_fail(place, "expected addresses of 1 to 8 bytes, found %u",
				encoding.address_size);
	return cur_ok(place);
}
