/* Writes LLVM's text form of an instrumentation profile, and warns of what it cannot hold. */
#include "formats/instr/text.h"

#include "formats/instr/contents.h"
#include "formats/instr/flags.h"
#include "formats/instr/function.h"
#include "formats/shared/text-names.h"
#include "stream/name.h"

static void
put_value(struct buf *out, const struct field *value, struct text_targets targets)
{
	if (value->tag == TAG_MEMOP)
		buf_decimal(out, value->size);
	else if (name_is_hashed(value->text) || (value->tag == TAG_VTABLE && targets.no_vtables) ||
		 (value->tag == TAG_ICALL && targets.functions &&
		  !map_get_text(targets.functions, value->text)))
		buf_puts(out, TEXT_UNKNOWN_TARGET);
	else
		name_decode(out, value->text);
	put_number(out, ":", value->value);
}

static void
put_values(struct buf *out, const struct record *record, struct text_targets targets)
{
	static const char *const headings[] = {"# ValueKind = IPVK_IndirectCallTarget:\n",
					       "# ValueKind = IPVK_MemOPSize:\n",
					       "# ValueKind = IPVK_VTableTarget:\n"};
	_Static_assert(COUNT_OF(headings) == VALUE_KINDS, "every kind of value needs a heading");
	unsigned kinds = 0;

	for (unsigned kind = 0; kind < VALUE_KINDS; kind++)
		kinds += record_value(record, TAG_SITES + kind) > 0;
	if (kinds)
		put_number(out, "# Num Value Kinds:\n", kinds);
	for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
		struct site_walk site = sites_of(record, kind);

		if (site.sites == 0)
			continue;
		put_number(out, headings[kind], kind);
		put_number(out, "# NumValueSites:\n", site.sites);
		while (site_next(&site)) {
			put_number(out, "", MIN(site.count, VALUES_PER_SITE));
			for (size_t i = 0; i < MIN(site.count, VALUES_PER_SITE); i++)
				put_value(out, &site.values[i], targets);
		}
	}
}

static void
put_bitmap(struct buf *out, struct span digits)
{
	put_number(out, "# Num Bitmap Bytes:\n$", digits.len / 2);
	buf_puts(out, "# Bitmap Byte Values:\n");
	for (size_t i = 0; i < digits.len; i += 2)
		buf_printf(out, "0x%x\n",
			   hex_digit(digits.ptr[i]) << 4 | hex_digit(digits.ptr[i + 1]));
	buf_putc(out, '\n');
}

void
put_text_function(struct buf *out, const struct record *record, struct text_targets targets)
{
	const struct field *bitmap = record_field(record, TAG_BITMAP);

	name_decode(out, record->name);
	put_number(out, "\n# Func Hash:\n", record->hash);
	put_number(out, "# Num Counters:\n", record->ncounts);
	buf_puts(out, "# Counter Values:\n");
	for (uint32_t i = 0; i < record->ncounts; i++)
		put_number(out, "", i ? record->counts[i] : first_counter(record));
	if (bitmap)
		put_bitmap(out, bitmap->text);
	put_values(out, record, targets);
	buf_putc(out, '\n');
}

static void
put_header(struct buf *out, uint64_t flags)
{
	if (flags & FLAG_CS)
		buf_puts(out, "# CSIR level Instrumentation Flag\n:csir\n");
	else if (flags & FLAG_IR)
		buf_puts(out, "# IR level Instrumentation Flag\n:ir\n");
	if (flags & FLAG_ENTRY_FIRST)
		buf_puts(out, "# Always instrument the function entry block\n:entry_first\n");
	if (flags & FLAG_LOOP_ENTRIES)
		buf_puts(out,
			 "# Always instrument the loop entry blocks\n:instrument_loop_entries\n");
	if (flags & FLAG_BYTE_COVERAGE)
		buf_puts(out, "# Instrument block coverage\n:single_byte_coverage\n");
}

/*
 * Drops the traces in which every function is known only by its MD5. Text cannot name such
 * functions, so these traces would be empty.
 */
static void
drop_nameless_traces(struct reservoir *reservoir)
{
	size_t kept = 0;

	for (size_t i = 0; i < reservoir->traces.len; i++) {
		bool has_name = false;

		for (struct span rest = reservoir->traces.items[i].names; rest.len && !has_name;)
			has_name = !name_is_hashed(span_cut(&rest, ','));
		if (has_name)
			reservoir->traces.items[kept++] = reservoir->traces.items[i];
	}
	reservoir->traces.len = kept;
}

static void
put_traces(struct output *out, const struct reservoir *reservoir)
{
	put_number(&out->buf, ":temporal_prof_traces\n# Num Temporal Profile Traces:\n",
		   reservoir->traces.len);
	put_number(&out->buf, "# Temporal Profile Trace Stream Size:\n", reservoir->seen);
	for (size_t i = 0; i < reservoir->traces.len; i++) {
		put_number(&out->buf, "# Weight:\n", reservoir->traces.items[i].weight);
		for (struct span rest = reservoir->traces.items[i].names; rest.len;) {
			struct span name = span_cut(&rest, ',');

			if (!name_is_hashed(name))
				name_decode(&out->buf, name);
			buf_putc(&out->buf, ',');
		}
		buf_putc(&out->buf, '\n');
		output_drain(out);
	}
	buf_putc(&out->buf, '\n');
}

struct name_check {
	const struct write_options *options;
	struct buf raw;
	struct error *error;
	const struct record *record;
	bool loses_names;
};

/* Returns whether a reader would take the line for a bitmap's size or the start of value data. */
static bool
is_number_line(struct span line)
{
	uint64_t number;

	if (span_skip(&line, SPAN("$")))
		return parse_integer(span_trim(line), &number);
	return parse_decimal(span_trim(line), &number);
}

/* Returns whether a reader would get this name back unchanged from a text file. */
static bool
reads_back(struct span raw, const struct record *record, enum name_role role,
	   const struct write_options *options)
{
	if (!fits_in_line(raw) || raw.ptr[0] == '#')
		return false;
	if (role == NAME_IN_FIELD)
		return !span_is(raw, TEXT_UNKNOWN_TARGET);
	if (record->type.kind == KIND_TRACE)
		return span_trim(raw).len == raw.len && !memchr(raw.ptr, ',', raw.len);
	if (format_mistaken_for(&format_instr_text, raw, options))
		return false;
	return can_start_file(raw) && span_trim_end(raw).len == raw.len && !is_number_line(raw);
}

static struct span
check_name(void *context, struct span name, enum name_role role)
{
	struct name_check *c = context;

	if (name_is_hashed(name))
		c->loses_names = c->loses_names || name_id(name) != 0;
	else if (!reads_back(name_raw(&c->raw, name), c->record, role, c->options))
		error_set(c->error, "the text format cannot hold the name %.*s; use -t indexed",
			  SPAN_BRIEF(name));
	return name;
}

/*
 * Returns whether to write :single_byte_coverage, which older releases refuse. If the release is
 * unknown, the newest is assumed.
 */
static bool
can_flag_bytes(const struct contents *contents, const struct write_options *options)
{
	const uint64_t llvm = options->llvm ? options->llvm : contents->toolchain.llvm;

	return !llvm || llvm_has(llvm, LLVM_TEXT_BYTE_FLAG);
}

/* Fails on a name that text cannot hold, and warns of the data that text leaves out. */
static bool
check_losses(const struct contents *contents, const struct write_options *options,
	     struct error *error)
{
	const struct profile *profile = contents->profile;
	struct name_check c = {.options = options, .error = error};

	for (size_t i = 0; i < profile->records.len; i++) {
		c.record = profile->records.items[i];
		if (record_has_counters(c.record) || c.record->type.kind == KIND_TRACE)
			record_map_names(profile->records.items[i], NULL, check_name, &c);
	}
	buf_free(&c.raw);
	if (profile_has(profile, FAMILY_HEAP))
		warn("the text format cannot hold heap data, which is left out");
	if (c.loses_names)
		warn("the text format cannot hold targets that are known only by their MD5");
	if (contents_have(contents, TAG_UNIFORMITY))
		warn("the text format cannot hold GPU uniformity, which is left out");
	if (contents->flags & FLAG_ENTRY_ONLY)
		warn("the text format has no flag for this kind of coverage");
	else if (contents->flags & FLAG_BYTE_COVERAGE && !can_flag_bytes(contents, options))
		warn("before LLVM %u, the text format has no flag for this kind of coverage",
		     llvm_first_with(LLVM_TEXT_BYTE_FLAG));
	return !failed(error);
}

bool
instr_text_write(struct profile *profile, const struct write_options *options, struct output *out,
		 struct error *error)
{
	struct contents contents;
	struct map functions = {0};
	/* llvm-profdata does not name a call target that has no record of its own. */
	const struct text_targets targets = {like_llvm.names_only_own_targets ? &functions : NULL,
					     options->instr.no_vtable_names};

	if (contents_gather(&contents, profile, options, FORM_TEXT, error) &&
	    check_losses(&contents, options, error)) {
		profile = contents.profile;
		for (size_t i = 0; targets.functions && i < profile->records.len; i++)
			if (record_has_counters(profile->records.items[i]) &&
			    !map_get_text(&functions, profile->records.items[i]->name))
				map_put_text(&functions, profile->records.items[i]);
		if (!can_flag_bytes(&contents, options))
			contents.flags &= ~FLAG_BYTE_COVERAGE;
		put_header(&out->buf, contents.flags);
		drop_nameless_traces(&contents.reservoir);
		if (contents.flags & FLAG_TEMPORAL)
			put_traces(out, &contents.reservoir);
		for (size_t i = 0; i < contents.functions.len; i++) {
			put_text_function(&out->buf, contents.functions.items[i].record, targets);
			output_drain(out);
		}
	}
	map_free(&functions);
	contents_free(&contents);
	return !failed(error);
}
