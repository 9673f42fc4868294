/*
 * prof-fmt -t pprof: pprof's profile.proto, compressed with gzip. Each label becomes one function
 * with one location.
 */
#include "codec/deflate.h"
#include "formats/shared/format.h"
#include "report/stacks.h"

/* The field numbers of profile.proto, with one enum for each message. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING
};
enum { VALUE_TYPE_TYPE = 1, VALUE_TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUE };
enum { MAPPING_ID = 1, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1 };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME };

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2 };

/* Positions in the file's string table. */
enum { STRING_EMPTY, STRING_TYPE, STRING_UNIT, STRING_FIRST_LABEL };

enum { THE_MAPPING = 1 };

static void
put_number(struct buf *message, unsigned field, uint64_t value)
{
	buf_uleb(message, field << 3 | WIRE_NUMBER);
	buf_uleb(message, value);
}

static void
put_bytes(struct buf *message, unsigned field, struct span bytes)
{
	buf_uleb(message, field << 3 | WIRE_BYTES);
	buf_uleb(message, bytes.len);
	buf_put(message, bytes);
}

/* Appends part to message as a nested field, and empties part for reuse. */
static void
move_part(struct buf *message, unsigned field, struct buf *part)
{
	put_bytes(message, field, buf_view(part));
	part->len = 0;
}

static uint64_t
id_of(const struct label *label)
{
	return (uint64_t)label->index + 1;
}

static void
put_header(struct buf *message, const struct stacks *stacks, bool is_heap)
{
	struct buf part = {0};

	put_bytes(message, PROFILE_STRING, SPAN(""));
	put_bytes(message, PROFILE_STRING, span_of(is_heap ? "alloc_space" : stacks->unit));
	put_bytes(message, PROFILE_STRING, span_of(is_heap ? "bytes" : "count"));
	put_number(&part, VALUE_TYPE_TYPE, STRING_TYPE);
	put_number(&part, VALUE_TYPE_UNIT, STRING_UNIT);
	move_part(message, PROFILE_SAMPLE_TYPE, &part);
	/* This keeps pprof from looking for a binary to take names from. */
	put_number(&part, MAPPING_ID, THE_MAPPING);
	put_number(&part, MAPPING_HAS_FUNCTIONS, true);
	move_part(message, PROFILE_MAPPING, &part);
	buf_free(&part);
}

/*
 * Appends a function and a location for each label. The mangled name is kept as the system name, so
 * that pprof's own -symbolize=demangle options still work.
 */
static void
put_functions(struct buf *message, const struct labels *labels)
{
	struct buf part = {0}, line = {0};
	struct labels undemangled = {0};
	uint64_t string = STRING_FIRST_LABEL;

	for (size_t i = 0; i < labels->all.len; i++) {
		const struct label *label = labels->all.items[i];
		const struct span system_name = label_of(&undemangled, label->name)->text;

		put_bytes(message, PROFILE_STRING, label->text);
		put_number(&part, FUNCTION_ID, id_of(label));
		put_number(&part, FUNCTION_NAME, string);
		if (!span_equal(system_name, label->text)) {
			put_bytes(message, PROFILE_STRING, system_name);
			string++;
		}
		put_number(&part, FUNCTION_SYSTEM_NAME, string++);
		move_part(message, PROFILE_FUNCTION, &part);
		put_number(&part, LOCATION_ID, id_of(label));
		put_number(&part, LOCATION_MAPPING, THE_MAPPING);
		put_number(&line, LINE_FUNCTION, id_of(label));
		move_part(&part, LOCATION_LINE, &line);
		move_part(message, PROFILE_LOCATION, &part);
	}
	buf_free(&part);
	buf_free(&line);
	labels_free(&undemangled);
}

static void
put_samples(struct buf *message, const struct stacks *stacks)
{
	uint64_t *stack = xcalloc(stacks->height, sizeof *stack);
	struct buf part = {0}, locations = {0};

	for (size_t i = 0; i < stacks->calls.len; i++) {
		const struct call *call = &stacks->calls.items[i];

		stack[call->depth] = id_of(call->label);
		if (!call->own)
			continue;
		for (size_t depth = call->depth + 1; depth-- > 0;)
			buf_uleb(&locations, stack[depth]);
		move_part(&part, SAMPLE_LOCATIONS, &locations);
		put_number(&part, SAMPLE_VALUE, MIN(call->own, (uint64_t)INT64_MAX));
		move_part(message, PROFILE_SAMPLE, &part);
	}
	buf_free(&part);
	buf_free(&locations);
	free(stack);
}

static void
put_pprof(const struct stacks *stacks, const struct write_options *options, struct output *out)
{
	struct buf message = {0};

	if (stacks->total > INT64_MAX)
		warn("the counts add up to more than the 63 bits that pprof has for them");
	put_header(&message, stacks, options->family == FAMILY_HEAP);
	put_functions(&message, &stacks->labels);
	put_samples(&message, stacks);
	gzip_deflate(&out->buf, buf_view(&message));
	buf_free(&message);
}

static bool
pprof_write(struct profile *profile, const struct write_options *options, struct output *out,
	    struct error *error)
{
	return write_stacks(put_pprof, profile, options, out, error);
}

const struct format format_pprof = {
    .name = "pprof",
    .families = ANY_FAMILY,
    .is_binary = true,
    .write = pprof_write,
    .options = "cs demangle demangler skip skip-std",
};
