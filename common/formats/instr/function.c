/* Turns a function that a reader has decoded into a record, and reads binary value data. */
#include "formats/instr/function.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/sort.h"
#include "stream/name.h"

void
function_clear(struct function *function)
{
	function->counts.len = function->bitmap.len = function->values.len = 0;
	function->uniformity.len = 0;
	memset(function->sites, 0, sizeof function->sites);
	if (!arena_is_empty(&function->arena))
		arena_reset(&function->arena);
}

void
function_free(struct function *function)
{
	free(function->counts.items);
	buf_free(&function->bitmap);
	free(function->values.items);
	arena_free(&function->arena);
	free(function->fields.items);
}

static void
add_field(struct function *function, struct field field)
{
	*ARRAY_PUSH(function->fields) = field;
}

static void
add_bitmap(struct function *function)
{
	struct buf digits = {0};

	buf_hex(&digits, buf_view(&function->bitmap));
	add_field(function,
		  (struct field){.tag = TAG_BITMAP,
				 .text = arena_span(&function->arena, buf_view(&digits))});
	buf_free(&digits);
}

/*
 * Adds a field for each counter whose uniformity bit is clear. The stream lists these divergent
 * counters so that, in a sum, a counter is uniform only if it was so in every run.
 */
static void
add_uniformity(struct function *function)
{
	const uint8_t *bits = span_bytes(function->uniformity);
	const size_t count = MIN(function->counts.len, function->uniformity.len * 8);

	add_field(function, (struct field){.tag = TAG_UNIFORMITY, .value = 1});
	for (uint32_t i = 0; i < count; i++)
		if (!(bits[i / 8] >> i % 8 & 1))
			add_field(function,
				  (struct field){.tag = TAG_DIVERGENT, .place = place_of(i, 0)});
}

static void
add_values(struct function *function)
{
	for (unsigned kind = 0; kind < VALUE_KINDS; kind++)
		if (function->sites[kind])
			add_field(function, (struct field){.tag = TAG_SITES + kind,
							   .value = function->sites[kind]});
	for (unsigned kind = 0; function->values.len && kind < VALUE_KINDS; kind++) {
		for (size_t i = 0; i < function->values.len; i++) {
			const struct value *value = &function->values.items[i];
			struct field field = {.tag = TAG_ICALL + kind,
					      .place = place_of(value->site, value->repeat),
					      .value = value->count};

			if (value->kind != kind)
				continue;
			if (kind == VALUE_MEMOP)
				field.size = value->id;
			else
				field.text = value->name.len
						 ? value->name
						 : name_of_id(&function->arena, value->id);
			add_field(function, field);
		}
	}
}

bool
function_check_salvaged(const struct function *function, const struct import *import)
{
	for (size_t i = 0; import->options->salvage && i < function->counts.len; i++) {
		const uint64_t count = function->counts.items[i];
		const bool is_pseudo = i == 0 && count > COUNTER_MAX;

		if (count > LIMIT_RAW_COUNTER && !is_pseudo)
			return fail(import->error,
				    "expected a count of at most 2^56, found %" PRIu64, count);
	}
	return true;
}

void
function_emit(struct function *function, struct type profile, const struct import *import)
{
	uint64_t *counts = function->counts.items;

	function->fields.len = 0;
	if (counts[0] > COUNTER_MAX) {
		add_field(function,
			  (struct field){.tag = TAG_PSEUDO, .value = counts[0] - COUNTER_MAX});
		counts[0] = 0;
	}
	if (function->bitmap.len)
		add_bitmap(function);
	add_values(function);
	if (function->uniformity.len)
		add_uniformity(function);

	struct record record = {.name = function->name,
				.hash = function->hash,
				.counts = counts,
				.fields = function->fields.items,
				.ncounts = (uint32_t)function->counts.len,
				.nfields = (uint32_t)function->fields.len,
				.type = type_for_hash(profile, function->hash)};

	function->any_cs |= record.type.kind == KIND_CS;
	import_emit(import, &record);
}

static bool
read_kind(struct cursor *c, uint32_t sites[VALUE_KINDS], value_list *values)
{
	uint32_t kind = cur_u32(c), nsites = cur_u32(c);

	if (kind >= VALUE_KINDS || sites[kind])
		return cur_fail(c, "expected a new kind of value below %d, found %" PRIu32,
				VALUE_KINDS, kind);
	if (nsites > LIMIT_VALUE_SITES)
		return cur_fail(c, "expected at most %" PRIu32 " value sites, found %" PRIu32,
				LIMIT_VALUE_SITES, nsites);

	const uint8_t *per_site = cur_take(c, nsites + padding8(nsites));

	sites[kind] = nsites;
	for (uint32_t site = 0; per_site && site < nsites; site++) {
		const uint8_t *pair = cur_take(c, (uint64_t)per_site[site] * 16);

		for (unsigned i = 0; pair && i < per_site[site]; i++, pair += 16)
			*ARRAY_PUSH(*values) =
			    (struct value){.id = load64(pair, c->big_endian),
					   .count = load64(pair + 8, c->big_endian),
					   .site = site,
					   .kind = kind};
	}
	return cur_ok(c);
}

bool
read_value_block(struct cursor *c, uint32_t sites[VALUE_KINDS], value_list *values)
{
	uint32_t size = cur_u32(c), kinds = cur_u32(c);

	memset(sites, 0, VALUE_KINDS * sizeof *sites);
	if (size < 8 || size % 8)
		return cur_fail(
		    c, "expected the size of value data, a multiple of 8, found %" PRIu32, size);

	struct cursor block = cur_section(c, size - 8, "value data");

	while (kinds-- && read_kind(&block, sites, values))
		continue;
	return cur_ok(c) && (cur_left(&block) == 0 ||
			     cur_fail(&block,
				      "expected the end of a function's values, found %zu "
				      "more bytes",
				      cur_left(&block)));
}

/* Numbers the repeats in one site. It compares all pairs of a few values, and sorts many. */
static void
number_site(struct value *values, size_t count)
{
	enum { FEW = 24 };

	for (size_t i = 1; count <= FEW && i < count; i++)
		for (size_t j = 0; j < i; j++)
			values[i].repeat += values[i].id == values[j].id;
	if (count <= FEW)
		return;

	struct keyed *by_id = xmalloc_array(count, sizeof *by_id);

	for (size_t i = 0; i < count; i++)
		by_id[i] = (struct keyed){values[i].id, &values[i]};
	sort_keyed(by_id, count);
	for (size_t i = 1; i < count; i++) {
		struct value *value = by_id[i].item, *before = by_id[i - 1].item;

		value->repeat = value->id == before->id ? before->repeat + 1 : 0;
	}
	free(by_id);
}

void
number_repeats(struct value *values, size_t count)
{
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && values[end].kind == values[start].kind &&
		       values[end].site == values[start].site)
			end++;
		number_site(values + start, end - start);
	}
}
