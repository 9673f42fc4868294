/* Reads LLVM's text form of an instrumentation profile, and emits its records. */
#include "formats/instr/text.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "formats/instr/flags.h"
#include "formats/instr/function.h"
#include "formats/instr/traces.h"
#include "formats/shared/format.h"
#include "stream/name.h"

struct text_reader {
	struct import *import;
	struct span line; /* the current line, never blank or a comment; empty at the end */
	uint64_t number;  /* the number of that line */
	bool after_blank; /* a blank line came before it */
	uint64_t flags;
	struct function function;
	bool has_emitted_format;
};

/* Moves to the next line that is neither blank nor a comment. */
static void
advance(struct text_reader *t)
{
	t->after_blank = false;
	while (source_line(t->import->source, &t->line, t->import->error)) {
		t->number++;
		if (t->line.len && t->line.ptr[0] != '#')
			return;
		t->after_blank = t->after_blank || t->line.len == 0;
	}
	t->line = SPAN("");
}

static bool
expected(const struct text_reader *t, const char *what)
{
	if (t->line.len == 0)
		return fail_as(t->import->error, PROBLEM_CUT,
			       "cut short: expected %s, found the end of the file", what);
	return fail(t->import->error, "expected %s, found '%.*s'", what, SPAN_BRIEF(t->line));
}

/*
 * Sets the kind of problem for a line that was just refused, and returns false. At the end of the
 * file, the problem remains that the file is cut short.
 */
static bool
classify(const struct text_reader *t, enum problem problem)
{
	if (t->line.len)
		t->import->error->problem = problem;
	return false;
}

static bool
take_number(struct text_reader *t, const char *what, uint64_t least, uint64_t most,
	    uint64_t *number)
{
	if (!parse_decimal(span_trim(t->line), number) || *number < least || *number > most)
		return expected(t, what);
	advance(t);
	return true;
}

/* Like take_number, but accepts other bases, since hashes and bitmaps may be hexadecimal. */
static bool
take_integer(struct text_reader *t, const char *what, uint64_t most, uint64_t *number)
{
	if (!parse_integer(span_trim(t->line), number) || *number > most)
		return expected(t, what);
	advance(t);
	return true;
}

/* Escapes a name and copies it to the function's arena, because its line will be overwritten. */
static bool
keep_name(struct text_reader *t, struct span raw, struct span *name)
{
	struct arena *arena = &t->function.arena;

	if (!name_import(arena, raw, name, t->import->error))
		return false;
	*name = arena_span(arena, *name);
	return true;
}

static bool
read_trace(struct text_reader *t, struct buf *key)
{
	uint64_t weight;

	if (!take_integer(t, "the weight of a trace", UINT64_MAX, &weight))
		return false;
	if (t->line.len == 0)
		return expected(t, "the functions of a trace");
	function_clear(&t->function);
	key->len = 0;
	for (struct span rest = t->line, name; rest.len;) {
		struct span raw = span_trim(span_cut(&rest, ','));

		if (raw.len && !keep_name(t, raw, &name))
			return false;
		if (raw.len)
			trace_append(key, name);
	}
	import_trace(t->import, buf_view(key), weight, 1);
	advance(t);
	return true;
}

static bool
read_traces(struct text_reader *t)
{
	uint64_t kept = 0, seen = 0;
	struct buf key = {0};
	bool ok = take_integer(t, "the number of traces", UINT32_MAX, &kept) &&
		  take_integer(t, "the number of traces seen", UINT64_MAX, &seen);

	for (uint64_t i = 0; ok && i < kept; i++)
		ok = read_trace(t, &key);
	if (ok)
		import_traces_dropped(t->import, seen, kept);
	buf_free(&key);
	return ok;
}

static bool
read_flag(struct text_reader *t)
{
	static const struct {
		const char *word;
		uint64_t set, clear;
	} flags[] = {
	    {":fe", 0, 0},
	    {":ir", FLAG_IR, 0},
	    {":csir", FLAG_IR | FLAG_CS, 0},
	    {":entry_first", FLAG_ENTRY_FIRST, 0},
	    {":not_entry_first", 0, FLAG_ENTRY_FIRST},
	    {":instrument_loop_entries", FLAG_LOOP_ENTRIES, 0},
	    {":single_byte_coverage", FLAG_BYTE_COVERAGE, 0},
	    {":temporal_prof_traces", FLAG_TEMPORAL, 0},
	};

	for (size_t i = 0; i < COUNT_OF(flags); i++) {
		if (!span_is_ignoring_case(t->line, flags[i].word))
			continue;
		t->flags = (t->flags | flags[i].set) & ~flags[i].clear;
		advance(t);
		return flags[i].set != FLAG_TEMPORAL || read_traces(t);
	}
	error_expect(t->import->error, PROBLEM_BAD_HEADER);
	return expected(t, "a header flag such as :ir, :csir or :entry_first");
}

/* Reads the bitmap, if there is one. "$8" starts a bitmap, but "$s4main" names a Swift function. */
static bool
read_bitmap(struct text_reader *t)
{
	struct span rest = t->line;
	uint64_t size, byte;

	if (!span_skip(&rest, SPAN("$")))
		return true;
	rest = span_trim(rest);
	if (rest.len == 0 || !is_digit(rest.ptr[0]) ||
	    (t->after_blank && !parse_integer(rest, &size)))
		return true;
	t->line = rest;
	if (!take_integer(t, "the number of bitmap bytes", UINT32_MAX, &size))
		return classify(t, PROBLEM_BAD_BITMAP_SIZE);
	for (; size; size--) {
		if (!take_integer(t, "a bitmap byte", UINT8_MAX, &byte))
			return classify(t, PROBLEM_BAD_BITMAP_BYTE);
		buf_putc(&t->function.bitmap, (char)byte);
	}
	return true;
}

static bool
read_value(struct text_reader *t, struct value *value)
{
	size_t colon = span_find_last(t->line, ':');
	struct span target = {t->line.ptr, colon};

	if (colon == 0 && value->kind != VALUE_MEMOP)
		error_expect(t->import->error, PROBLEM_EMPTY_NAME);
	if (colon == SPAN_ABSENT || colon == 0 ||
	    !parse_decimal(span_trim(span_after(t->line, colon + 1)), &value->count) ||
	    (value->kind == VALUE_MEMOP && !parse_decimal(span_trim(target), &value->id)))
		return expected(t, value->kind == VALUE_MEMOP ? "SIZE:COUNT" : "NAME:COUNT");
	if (value->kind != VALUE_MEMOP && !span_is(target, TEXT_UNKNOWN_TARGET)) {
		if (!keep_name(t, target, &value->name))
			return false;
		value->id = name_id(value->name);
	}
	advance(t);
	return true;
}

static bool
read_values_of_kind(struct text_reader *t)
{
	struct function *f = &t->function;
	uint64_t kind, sites, count;

	if (!take_number(t, "a kind of value from 0 to 2", 0, VALUE_KINDS - 1, &kind))
		return false;
	if (f->sites[kind])
		return fail(t->import->error, "the values of kind %" PRIu64 " come twice", kind);
	if (!take_number(t, "the number of value sites, below 65536", 0, LIMIT_VALUE_SITES, &sites))
		return false;
	f->sites[kind] = (uint32_t)sites;
	for (uint32_t site = 0; site < sites; site++) {
		if (!take_number(t, "the number of values at a site", 0, LIMIT_COUNTERS, &count))
			return false;
		for (; count; count--) {
			struct value value = {.site = site, .kind = (uint32_t)kind};

			if (!read_value(t, &value))
				return false;
			*ARRAY_PUSH(f->values) = value;
		}
	}
	return true;
}

/* Reads the value data, if there is any. It starts with a number, where a function has a name. */
static bool
read_text_values(struct text_reader *t)
{
	uint64_t kinds;

	if (!parse_decimal(span_trim(t->line), &kinds))
		return true;
	if (!take_number(t, "the next function, or from 1 to 3 kinds of value", 1, VALUE_KINDS,
			 &kinds))
		return false;
	for (; kinds; kinds--)
		if (!read_values_of_kind(t))
			return false;
	number_repeats(t->function.values.items, t->function.values.len);
	return true;
}

static bool
read_body(struct text_reader *t)
{
	struct function *f = &t->function;
	uint64_t count;

	if (!take_integer(t, "the function's hash", UINT64_MAX, &f->hash))
		return classify(t, PROBLEM_BAD_HASH);
	if (!take_number(t, "the number of counters, from 1 to 2^24", 1, LIMIT_COUNTERS, &count))
		return classify(t, span_is(span_trim(t->line), "0") ? PROBLEM_NO_COUNTERS
								    : PROBLEM_BAD_COUNTER_COUNT);
	for (; count; count--)
		if (!take_number(t, "a counter", 0, UINT64_MAX, ARRAY_PUSH(f->counts)))
			return classify(t, PROBLEM_BAD_COUNTER);
	return read_bitmap(t) && read_text_values(t) && !failed(t->import->error);
}

/*
 * Text without a header gets its format record only with its first function. A stray README is
 * thus never announced as a front-end profile, which would clash with the real ones beside it.
 */
static void
emit_format(struct text_reader *t)
{
	if (!t->has_emitted_format)
		import_flags(t->import, t->flags, (struct origin){0});
	t->has_emitted_format = true;
}

static bool
read_function(struct text_reader *t)
{
	struct function *f = &t->function;

	function_clear(f);
	if (!keep_name(t, t->line, &f->name))
		return false;
	advance(t);
	if (!read_body(t)) {
		struct buf scratch = {0};
		const struct span raw = name_raw(&scratch, f->name);

		error_prefix(t->import->error, "%.*s", SPAN_BRIEF(raw));
		buf_free(&scratch);
		return false;
	}
	if (!function_check_salvaged(f, t->import))
		return false;
	emit_format(t);
	function_emit(f, type_of_flags(t->flags), t->import);
	return true;
}

/* Reads all the functions. After a bad one, a salvage resumes at the next blank line. */
static bool
read_functions(struct text_reader *t)
{
	while (t->line.len) {
		uint64_t first_line = t->number;

		if (read_function(t))
			continue;
		error_prefix(t->import->error, "line %" PRIu64, t->number);
		if (!import_salvage(t->import))
			return false;
		while (t->line.len && (!t->after_blank || t->number == first_line))
			advance(t);
	}
	if (t->function.any_cs)
		import_stray_cs(t->import, t->flags);
	return !failed(t->import->error);
}

static bool
instr_text_read(struct import *import)
{
	struct text_reader t = {.import = import};
	bool has_flags = false, ok = true;

	for (advance(&t); ok && span_starts(t.line, SPAN(":")); has_flags = true)
		ok = read_flag(&t) || fail_at(import->error, "line %" PRIu64, t.number);
	if (ok && has_flags)
		emit_format(&t);
	ok = ok && read_functions(&t);
	function_free(&t.function);
	return ok;
}

/* Accepts text that starts with a header flag, or with a name and a hash, or has only comments. */
static bool
instr_text_sniff(struct span head)
{
	const bool is_whole = head.len < SNIFF_BYTES;
	unsigned seen = 0;
	uint64_t hash;

	if (head.len && memchr(head.ptr, '\0', head.len))
		return false;
	while (head.len) {
		struct span line = text_cut_line(&head);

		if (line.len == 0 || line.ptr[0] == '#') {
			if (span_starts(line, SPAN(MARK_PREFIX)))
				return false;
		} else if (seen++) {
			return parse_integer(span_trim(line), &hash);
		} else if (line.ptr[0] == ':') {
			return true;
		}
	}
	return seen == 0 && is_whole;
}

const struct format format_instr_text = {
    .name = "instr-text",
    .aliases = "text",
    .families = FAMILY_BIT(FAMILY_INSTR),
    .sniff = instr_text_sniff,
    .read = instr_text_read,
    .write = instr_text_write,
    .options = "llvm max-traces max-trace-length no-vtable-names sparse",
};
