/* The modules and events of a recording. */
#include "formats/perf/recording.h"

#include "stream/address.h"
#include "stream/name.h"

struct perf_module *
recording_find(struct recording *recording, struct span path)
{
	recording->scratch.len = 0;
	name_encode(&recording->scratch, path);
	return map_get_text(&recording->modules_by_name, buf_view(&recording->scratch));
}

struct perf_module *
recording_module(struct recording *recording, struct span path, struct span build_id)
{
	struct perf_module *last = NULL, *module = recording_find(recording, path);

	for (; module; last = module, module = module->next_build)
		if (span_equal(build_id, module->id_came_later ? SPAN("") : module->build_id))
			return module;
	module = arena_alloc(&recording->arena, sizeof *module);
	*module = (struct perf_module){
	    .name = arena_span(&recording->arena, buf_view(&recording->scratch)),
	    .build_id = arena_span(&recording->arena, build_id),
	    .number = (uint32_t)recording->modules.len};
	*ARRAY_PUSH(recording->modules) = module;
	if (last)
		last->next_build = module;
	else
		map_put_text(&recording->modules_by_name, module);
	return module;
}

bool
module_is_in_kernel(const struct perf_module *module)
{
	return span_starts(module->name, SPAN(MODULE_KERNEL)) ||
	       span_ends(module->name, SPAN(".ko")) ||
	       span_find(module->name, SPAN(".ko.")) != SPAN_ABSENT;
}

struct perf_event *
recording_add_event(struct recording *recording, struct error *error)
{
	if (recording->events.len == UINT16_MAX) {
		error_set(error, "more events than the limit of %d", UINT16_MAX);
		return NULL;
	}

	struct perf_event *event = arena_alloc(&recording->arena, sizeof *event);

	*event = (struct perf_event){.name = SPAN(""), .number = (uint16_t)recording->events.len};
	*ARRAY_PUSH(recording->events) = event;
	return event;
}

/*
 * perf adds modifiers of its own, for the precision that the processor offers and for virtual
 * machines, so one command gives cycles:ppp on one host and cycles:PH on another. Only the levels
 * of privilege are kept.
 */
struct span
event_name(struct arena *arena, struct span printed)
{
	struct buf raw = {0};
	/* On a hybrid processor, they are inside the slashes: cpu_core/cycles:ppp/ */
	const bool is_enclosed = span_ends(printed, SPAN("/"));

	printed.len -= is_enclosed;

	size_t stem = printed.len;

	while (stem && strchr("ukhpPHGISDWeb", printed.ptr[stem - 1]))
		stem--;
	if (stem < 2 || !strchr(is_enclosed ? ":" : ":/", printed.ptr[stem - 1]))
		stem = printed.len;
	buf_put(&raw, (struct span){printed.ptr, stem});
	for (const char *level = "ukh"; *level; level++)
		if (stem < printed.len && memchr(printed.ptr + stem, *level, printed.len - stem))
			buf_putc(&raw, *level);
	raw.len -= span_ends(buf_view(&raw), SPAN(":"));
	if (is_enclosed)
		buf_putc(&raw, '/');

	const struct span name =
	    raw.len ? name_spell(arena, arena_span(arena, buf_view(&raw))) : SPAN("");

	buf_free(&raw);
	return name;
}

/* Linkers make ids of 8, 16 or 20 bytes. */
struct span
build_id_unpadded(struct span digits)
{
	enum { PADDED_DIGITS = 40, STEP = 16 };
	size_t len = digits.len;

	if (len != PADDED_DIGITS)
		return digits;
	while (len && digits.ptr[len - 1] == '0')
		len--;
	return (struct span){digits.ptr, MIN((len + STEP - 1) / STEP * STEP, digits.len)};
}

bool
recording_read(struct recording *recording, const char *path, struct error *error)
{
	struct source source = {0};

	if (source_open(&source, path, error)) {
		if (perf_data_sniff(source.bytes))
			perf_data_read(recording, &source, error);
		else if (perf_script_sniff(source.bytes))
			perf_script_read(recording, &source, error);
		else
			error_set(error, "expected perf.data, or the text of perf script");
	}
	source_free(&source);
	return !failed(error);
}

void
recording_free(struct recording *recording)
{
	free(recording->modules.items);
	free(recording->events.items);
	map_free(&recording->modules_by_name);
	buf_free(&recording->scratch);
	arena_free(&recording->arena);
}
