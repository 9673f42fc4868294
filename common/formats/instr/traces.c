/* Emits temporal traces as records, and samples them for a file; see traces.h. */
#include "formats/instr/traces.h"

#include <inttypes.h>

void
trace_append(struct buf *key, struct span name)
{
	if (key->len)
		buf_putc(key, ',');
	buf_put(key, name);
}

void
import_trace(const struct import *import, struct span key, uint64_t weight, uint64_t times)
{
	struct field fields[] = {{.tag = TAG_WEIGHT, .value = weight},
				 {.tag = TAG_TIMES, .value = times}};
	struct record record = fact_record(KIND_TRACE, key.len ? key : SPAN("-"));

	record.fields = fields;
	record.nfields = COUNT_OF(fields);
	import_emit(import, &record);
}

void
import_traces_dropped(const struct import *import, uint64_t seen, uint64_t kept)
{
	struct field times = {.tag = TAG_TIMES, .value = seen - kept};
	struct record record = fact_record(KIND_TRACES_DROPPED, SPAN("."));

	record.fields = &times;
	record.nfields = 1;
	if (seen > kept)
		import_emit(import, &record);
}

/* Returns how many traces a record stands for, or 0 if it is not a trace or is an empty one. */
static uint64_t
copies_of(const struct record *record)
{
	return record->type.kind == KIND_TRACE && !span_is(record->key, "-")
		   ? record_value(record, TAG_TIMES)
		   : 0;
}

static struct trace
shorten(const struct record *record, uint64_t most, bool *was_cut)
{
	struct trace trace = {.weight = record_value(record, TAG_WEIGHT)};
	struct span rest = record->key;

	for (; rest.len && trace.length < most; trace.length++) {
		struct span name = span_cut(&rest, ',');

		trace.names = span_between(record->key.ptr, name.ptr + name.len);
	}
	*was_cut = *was_cut || rest.len;
	return trace;
}

struct reservoir
sample_traces(const struct profile *profile, const struct write_options *options)
{
	const struct instr_write_options *o = &options->instr;
	struct reservoir reservoir = {0};
	uint64_t held = 0, passed = 0;
	bool was_cut = false;

	for (size_t i = 0; o->max_trace_length && i < profile->facts_end; i++) {
		const struct record *record = profile->records.items[i];

		held = saturating_add(held, copies_of(record));
		if (record->type.kind == KIND_TRACE || record->type.kind == KIND_TRACES_DROPPED)
			reservoir.seen =
			    saturating_add(reservoir.seen, record_value(record, TAG_TIMES));
	}

	const uint64_t wanted = MIN(held, o->max_traces);

	/* Pick evenly spaced traces from the sorted list, so that each keeps its proportion. */
	for (size_t i = 0; reservoir.traces.len < wanted; i++) {
		const struct record *record = profile->records.items[i];

		passed = saturating_add(passed, copies_of(record));
		while (reservoir.traces.len < wanted &&
		       scale_down(held, (struct ratio){2 * (uint64_t)reservoir.traces.len + 1,
						       2 * wanted}) < passed)
			*ARRAY_PUSH(reservoir.traces) =
			    shorten(record, o->max_trace_length, &was_cut);
	}
	if (wanted < held)
		warn("%" PRIu64 " of %" PRIu64 " traces are kept; see --max-traces", wanted, held);
	if (was_cut)
		warn("traces are cut to %" PRIu64 " functions; see --max-trace-length",
		     o->max_trace_length);
	return reservoir;
}
