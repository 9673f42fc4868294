/* Reads heap profiles in YAML, as llvm-profdata show prints them and LLVM's tests write them. */
#include "formats/heap/memprof.h"
#include "formats/heap/yaml-write.h"
#include "formats/shared/format.h"
#include "formats/shared/yaml.h"
#include "stream/name.h"

struct yaml_reader {
	const struct import *import;
	struct yaml y;
	struct heap heap;
	/* These collect the parts of the current entry, since its keys may come in any order. */
	struct heap_function record;
	ARRAY(struct heap_frame *) frames;
	ARRAY(struct heap_function *) callees;
	ARRAY(struct heap_location) locations;
};

/* A mapping that is being read, and the keys that it may have. */
struct keys {
	struct yaml_collection mapping;
	const char *const *names; /* ends in NULL */
	/* The first this many names must be present. */
	unsigned required;
	uint32_t seen;
	unsigned index; /* of the current key, in names */
};

static struct keys
open_keys(struct yaml_reader *r, const char *const *names, unsigned required)
{
	return (struct keys){yaml_mapping(&r->y), names, required, 0, 0};
}

static bool
next_key(struct yaml_reader *r, struct keys *keys)
{
	struct span key;

	if (!yaml_next_key(&r->y, &keys->mapping, &key)) {
		for (unsigned i = 0; i < keys->required; i++)
			if (!(keys->seen >> i & 1))
				error_set(r->y.error, "line %zu: expected the key %s by here",
					  r->y.line, keys->names[i]);
		return false;
	}
	for (keys->index = 0; keys->names[keys->index]; keys->index++) {
		if (span_is(key, keys->names[keys->index]) && !(keys->seen >> keys->index & 1)) {
			keys->seen |= UINT32_C(1) << keys->index;
			return true;
		}
	}
	return fail(
	    r->y.error,
	    "line %zu: expected a key such as %s, found '%.*s', which is unknown or repeated",
	    r->y.line, keys->names[0], SPAN_BRIEF(key));
}

static bool
key_is(const struct keys *keys, const char *name)
{
	return strcmp(keys->names[keys->index], name) == 0;
}

static void
read_each(struct yaml_reader *r, void (*read_item)(struct yaml_reader *r))
{
	for (struct yaml_collection items = yaml_sequence(&r->y); yaml_next_item(&r->y, &items);)
		read_item(r);
}

/* Like read_each, but a salvage skips a damaged item, using indentation to find the next. */
static void
salvage_each(struct yaml_reader *r, void (*read_item)(struct yaml_reader *r))
{
	for (struct yaml_collection items = yaml_sequence(&r->y); yaml_next_item(&r->y, &items);) {
		read_item(r);
		if (failed(r->y.error) && !items.closer && import_salvage(r->import))
			yaml_skip_item(&r->y, &items);
	}
}

static struct span
import_name(struct yaml_reader *r, struct span raw)
{
	struct span name = SPAN("%");

	if (!failed(r->y.error) && !name_import(&r->heap.arena, raw, &name, r->y.error))
		error_prefix(r->y.error, "line %zu", r->y.line);
	return name;
}

static struct heap_function *
read_function(struct yaml_reader *r)
{
	const struct span text = yaml_scalar(&r->y);
	uint64_t id = 0;

	if (yaml_can_name_function(text))
		return heap_function_by_name(&r->heap,
					     import_name(r, heap_strip_function_name(text)));
	if (text.len < 2 || is_digit(text.ptr[1]) || !parse_integer(text, &id))
		yaml_expected(&r->y, "a function's name, or its GUID in hexadecimal", text);
	return heap_function_by_id(&r->heap, id);
}

static void
read_frame(struct yaml_reader *r)
{
	static const char *const names[] = {"Function", "LineOffset", "Column", "IsInlineFrame",
					    NULL};
	struct heap_function *function = NULL;
	uint32_t line = 0, column = 0;
	bool inlined = false;

	for (struct keys keys = open_keys(r, names, 4); next_key(r, &keys);) {
		if (key_is(&keys, "Function"))
			function = read_function(r);
		else if (key_is(&keys, "LineOffset"))
			line = (uint32_t)yaml_number(&r->y, UINT32_MAX);
		else if (key_is(&keys, "Column"))
			column = (uint32_t)yaml_number(&r->y, UINT32_MAX);
		else
			inlined = yaml_boolean(&r->y);
	}
	if (function)
		*ARRAY_PUSH(r->frames) =
		    heap_frame(&r->heap, function, place_of(line, column), inlined);
}

static struct heap_stack *
read_stack(struct yaml_reader *r)
{
	r->frames.len = 0;
	read_each(r, read_frame);
	if (failed(r->y.error))
		return NULL;
	if (heap_check_depth(r->frames.len, r->y.error))
		return heap_stack(&r->heap, r->frames.items, r->frames.len);
	error_prefix(r->y.error, "line %zu", r->y.line);
	return NULL;
}

static void
read_block(struct yaml_reader *r, struct heap_context *context)
{
	const char *names[BLOCK_FULL + 1] = {0};
	uint64_t numbers[BLOCK_FULL] = {0};

	for (size_t i = 0; i < BLOCK_FULL; i++)
		names[block_fields[i].number] = block_fields[i].name;

	struct keys keys = open_keys(r, names, 0);

	while (next_key(r, &keys))
		numbers[keys.index] = yaml_number(&r->y, UINT64_MAX);
	context->count = keys.seen >> BLOCK_BRIEF ? BLOCK_FULL : BLOCK_BRIEF;
	context->numbers = arena_copy(&r->heap.arena, numbers, context->count * sizeof *numbers);
}

static void
read_context(struct yaml_reader *r)
{
	static const char *const names[] = {"Callstack", "MemInfoBlock", NULL};
	struct heap_context context = {0};

	for (struct keys keys = open_keys(r, names, 2); next_key(r, &keys);) {
		if (key_is(&keys, "Callstack"))
			context.stack = read_stack(r);
		else
			read_block(r, &context);
	}
	*ARRAY_PUSH(r->record.contexts) = context;
}

static void
read_callee(struct yaml_reader *r)
{
	struct heap_function *callee = read_function(r);

	*ARRAY_PUSH(r->callees) = callee;
}

static void
read_call(struct yaml_reader *r)
{
	static const char *const names[] = {"Frames", "CalleeGuids", NULL};
	struct heap_call call = {0};

	r->callees.len = 0;
	for (struct keys keys = open_keys(r, names, 1); next_key(r, &keys);) {
		if (key_is(&keys, "Frames"))
			call.stack = read_stack(r);
		else
			read_each(r, read_callee);
	}
	call.callee_count = r->callees.len;
	call.callees = arena_copy(&r->heap.arena, r->callees.items,
				  r->callees.len * sizeof(struct heap_function *));
	*ARRAY_PUSH(r->record.calls) = call;
}

static void
read_record(struct yaml_reader *r)
{
	static const char *const names[] = {"GUID", "AllocSites", "CallSites", NULL};
	struct heap_function *function = NULL;

	r->record.contexts.len = r->record.calls.len = 0;
	for (struct keys keys = open_keys(r, names, 1); next_key(r, &keys);) {
		if (key_is(&keys, "GUID"))
			function = read_function(r);
		else
			read_each(r, key_is(&keys, "AllocSites") ? read_context : read_call);
	}
	if (function && !failed(r->y.error))
		heap_add_record(&r->heap, function, &r->record);
}

static struct span
read_symbol(struct yaml_reader *r)
{
	return import_name(r, heap_strip_variable_name(yaml_scalar(&r->y)));
}

static struct span
read_string_hash(struct yaml_reader *r)
{
	return name_of_id(&r->heap.arena, yaml_number(&r->y, UINT64_MAX));
}

static void
read_location(struct yaml_reader *r)
{
	static const char *const names[] = {"FileName", "Line", NULL};
	struct heap_location location = {SPAN("%"), 0};

	for (struct keys keys = open_keys(r, names, 0); next_key(r, &keys);) {
		if (key_is(&keys, "FileName"))
			location.file = import_name(r, yaml_scalar(&r->y));
		else
			location.line = (uint32_t)yaml_number(&r->y, UINT32_MAX);
	}
	*ARRAY_PUSH(r->locations) = location;
}

static void
read_datum(struct yaml_reader *r)
{
	static const char *const names[] = {"Symbol", "Hash", "AccessCount", "Locations", NULL};
	struct heap_datum datum = {0};

	r->locations.len = 0;
	for (struct keys keys = open_keys(r, names, 0); next_key(r, &keys);) {
		if (key_is(&keys, "Symbol"))
			datum.name = read_symbol(r);
		else if (key_is(&keys, "Hash"))
			datum.name = read_string_hash(r);
		else if (key_is(&keys, "AccessCount"))
			datum.accesses = yaml_number(&r->y, UINT64_MAX);
		else
			read_each(r, read_location);
	}
	if (!datum.name.len)
		error_set(r->y.error, "line %zu: expected the key Symbol or Hash by here",
			  r->y.line);
	if (failed(r->y.error))
		return;
	datum.location_count = r->locations.len;
	datum.locations = arena_copy(&r->heap.arena, r->locations.items,
				     r->locations.len * sizeof *r->locations.items);
	*ARRAY_PUSH(r->heap.data) = datum;
}

static void
add_cold(struct yaml_reader *r, struct span name)
{
	if (!failed(r->y.error))
		*ARRAY_PUSH(r->heap.cold) = name;
}

static void
read_cold_symbol(struct yaml_reader *r)
{
	add_cold(r, read_symbol(r));
}

static void
read_cold_string(struct yaml_reader *r)
{
	add_cold(r, read_string_hash(r));
}

static void
read_data_accesses(struct yaml_reader *r)
{
	static const char *const names[] = {"SampledRecords", "KnownColdSymbols",
					    "KnownColdStrHashes", NULL};
	static void (*const readers[])(struct yaml_reader *) = {read_datum, read_cold_symbol,
								read_cold_string};

	for (struct keys keys = open_keys(r, names, 0); next_key(r, &keys);)
		salvage_each(r, readers[keys.index]);
}

static void
read_document(struct yaml_reader *r)
{
	static const char *const names[] = {"HeapProfileRecords", "DataAccessProfiles", NULL};

	for (struct keys keys = open_keys(r, names, 0); next_key(r, &keys);) {
		if (key_is(&keys, "HeapProfileRecords"))
			salvage_each(r, read_record);
		else
			read_data_accesses(r);
	}
}

static bool
yaml_read(struct import *import)
{
	if (!source_slurp(import->source, import->error))
		return false;

	struct yaml_reader r = {
	    .import = import, .y = yaml_over(import->source->bytes, &import->arena, import->error)};

	if (!yaml_next_document(&r.y))
		yaml_expected(&r.y, "HeapProfileRecords or DataAccessProfiles", r.y.rest);
	while (yaml_next_document(&r.y))
		read_document(&r);
	if (!failed(import->error) || import_salvage(import)) {
		struct heap_emitter emitter = heap_begin_import(import, 0, NULL);

		heap_emit_all(&emitter, &r.heap);
		heap_emitter_finish(&emitter);
	}
	free(r.record.contexts.items);
	free(r.record.calls.items);
	free(r.frames.items);
	free(r.callees.items);
	free(r.locations.items);
	heap_free(&r.heap);
	return !failed(import->error);
}

/* Recognises heap YAML. A tag after "---" means another document, such as compiler remarks. */
static bool
yaml_sniff(struct span head)
{
	struct span line = SPAN("");

	while (head.len && (!line.len || span_trim(line).ptr[0] == '#'))
		line = text_cut_line(&head);
	if (!span_skip(&line, SPAN("---")))
		return span_is(line, "HeapProfileRecords:") || span_is(line, "DataAccessProfiles:");
	line = span_trim(line);
	return !line.len || line.ptr[0] == '#' || line.ptr[0] == '{';
}

const struct format format_heap_yaml = {
    .name = "yaml",
    .families = FAMILY_BIT(FAMILY_HEAP),
    .sniff = yaml_sniff,
    .read = yaml_read,
    .write = heap_yaml_write,
};
