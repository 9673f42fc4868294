/* Prints one function, and the statistics of value sites, as llvm-profdata show does. */
#include "formats/instr/show-function.h"

#include <inttypes.h>

#include "formats/instr/contents.h"
#include "formats/instr/function.h"
#include "stream/name.h"

/* The headings for each kind of value, in the order in which the kinds are shown. */
static const struct {
	unsigned kind;
	const char *sites, *results, *statistics;
} kinds[] = {
    {VALUE_ICALL, "    Indirect Call Site Count: ", "    Indirect Target Results:\n",
     "indirect call sites"},
    {VALUE_VTABLE, "    Number of instrumented vtables: ", "    VTable Results:\n", "vtable"},
    {VALUE_MEMOP, "    Number of Memory Intrinsics Calls: ", "    Memory Intrinsic Size Results:\n",
     "memory intrinsic calls sizes"},
};
_Static_assert(COUNT_OF(kinds) == VALUE_KINDS, "every kind of value needs headings");

static bool
is_wanted(const struct instr_write_options *o, unsigned kind)
{
	return kind == VALUE_ICALL   ? o->call_targets
	       : kind == VALUE_MEMOP ? o->memop_sizes
				     : o->vtables;
}

static bool
is_shown(const struct instr_write_options *o, const struct record *record, unsigned kind)
{
	return is_wanted(o, kind) && (kind != VALUE_MEMOP || record_value(record, TAG_SITES_MEMOP));
}

static void
count_site(struct value_statistics *s, size_t values)
{
	s->sites++;
	s->values += values;
	if (values == 0)
		return;
	s->sites_with_values++;
	while (s->histogram.len < values)
		*ARRAY_PUSH(s->histogram) = 0;
	s->histogram.items[values - 1]++;
}

static void
put_site(struct buf *out, const struct site_walk *site)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < site->count; i++)
		sum += site->values[i].value;
	for (size_t i = 0; i < site->count; i++) {
		const struct field *value = &site->values[i];

		buf_printf(out, "\t[ %2" PRIu32 ", ", place_major(value->place));
		if (value->tag == TAG_MEMOP)
			buf_printf(out, "%4" PRIu64, value->size);
		else if (!name_is_hashed(value->text))
			name_decode(out, value->text);
		buf_printf(out, ", %10" PRId64 " ] (%.2f%%)\n", (int64_t)value->value,
			   (double)value->value * 100.0 / (double)MAX(sum, 1));
	}
}

/* Prints the block counts. A front-end function's first counter was printed already. */
static void
put_counts(struct buf *out, const struct record *record)
{
	const uint32_t first = MIN(record->type.kind == KIND_FE, record->ncounts);
	const uint32_t count = record->ncounts - first;

	buf_puts(out, "    Block counts: [");

	char *to = buf_reserve(out, (size_t)count * (DECIMAL_MAX + 2));

	for (uint32_t i = 0; i < count; i++) {
		to = print_decimal(to, record->counts[first + i]);
		*to++ = ',';
		*to++ = ' ';
	}
	buf_commit(out, count ? to - 2 : to);
	buf_puts(out, "]\n");
}

void
show_function(struct buf *out, const struct record *record,
	      const struct instr_write_options *options,
	      struct value_statistics statistics[VALUE_KINDS])
{
	const uint64_t pseudo = record_value(record, TAG_PSEUDO);

	buf_puts(out, "  ");
	name_decode(out, record->name);
	buf_puts(out, ":\n    Hash: 0x");
	buf_hex16(out, record->hash);
	buf_puts(out, "\n    Counters: ");
	buf_decimal(out, record->ncounts);
	if (pseudo) {
		buf_puts(out, pseudo == PSEUDO_HOT ? "    <PseudoHot>\n" : "    <PseudoWarm>\n");
		return;
	}
	buf_putc(out, '\n');
	if (record->type.kind == KIND_FE && record->ncounts)
		put_number(out, "    Function count: ", record->counts[0]);
	for (size_t i = 0; i < VALUE_KINDS; i++)
		if (is_shown(options, record, kinds[i].kind))
			put_number(out, kinds[i].sites,
				   record_value(record, TAG_SITES + kinds[i].kind));
	if (options->counts)
		put_counts(out, record);
	for (size_t i = 0; i < VALUE_KINDS; i++) {
		if (!is_shown(options, record, kinds[i].kind))
			continue;
		buf_puts(out, kinds[i].results);
		for (struct site_walk site = sites_of(record, kinds[i].kind); site_next(&site);) {
			count_site(&statistics[kinds[i].kind], site.count);
			put_site(out, &site);
		}
	}
}

void
show_value_statistics(struct buf *out, const struct instr_write_options *options,
		      const struct value_statistics statistics[VALUE_KINDS])
{
	for (size_t i = 0; i < VALUE_KINDS; i++) {
		const struct value_statistics *s = &statistics[kinds[i].kind];

		if (!is_wanted(options, kinds[i].kind))
			continue;
		buf_printf(out, "Statistics for %s profile:\n", kinds[i].statistics);
		put_number(out, "  Total number of sites: ", s->sites);
		put_number(out, "  Total number of sites with values: ", s->sites_with_values);
		put_number(out, "  Total number of profiled values: ", s->values);
		buf_puts(out, "  Value sites histogram:\n\tNumTargets, SiteCount\n");
		for (size_t n = 0; n < s->histogram.len; n++)
			if (s->histogram.items[n])
				buf_printf(out, "\t%zu, %" PRIu64 "\n", n + 1,
					   s->histogram.items[n]);
	}
}
