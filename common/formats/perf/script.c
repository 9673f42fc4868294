/* Gathers the lines of perf script's text into samples, and follows the mappings that it shows. */
#include <inttypes.h>

#include "base/diag.h"
#include "formats/perf/script-line.h"
#include "formats/perf/script-stack.h"
#include "stream/marks.h"

/* The lines of a sample that may not be complete yet. */
struct pending {
	ARRAY(struct printed_frame) frames;
	/* Its frames are a call stack. Otherwise each is the ip of a sample. See take_address. */
	bool is_stack;
	bool has_start; /* a line with a time has begun it */
	bool has_pid;
	bool last_was_inlined;
	const struct perf_event *event;
	const struct process *process; /* NULL if the text does not say */
	uint64_t repeats;
};

struct script {
	struct recording *recording;
	struct error *error;
	/*
	 * A sample may have no pid, or that of a thread, or that of a child whose fork is not
	 * shown. So the kernel's process gets every mapping, and serves for those.
	 */
	struct processes processes;
	struct processes by_module; /* with a module's number for a pid: wherever that was mapped */
	const struct perf_module *unknown, *link_addresses;
	struct map events; /* of struct printed_event */
	const struct perf_event *unnamed_event;
	struct stack_resolver resolver;
	bool processes_overlap;	    /* two have mapped different code at one address */
	uint64_t doubtful_samples;  /* those since then whose process is not known */
	struct process remapped;    /* where a process has put other code in place of its own */
	uint64_t doubtful_children; /* the samples there whose pid has not mapped that address */
	bool lines_end_in_blanks;   /* even those that perf ends without one */

	struct pending pending;
	branch_list printed_branches;
	ARRAY(struct perf_address) stack;
	ARRAY(struct perf_branch) branches;
};

struct printed_event {
	struct span printed;
	struct perf_event *event;
};

/* Text has no magic number, and the first lines of a log may be about anything. */
bool
perf_script_sniff(struct span head)
{
	enum { MOST_LINES = 40 };
	size_t addresses = 0, others = 0;

	if (memchr(head.ptr, '\0', head.len) || looks_like_stream(head))
		return false;
	if (span_starts(head, SPAN("# ========")) && span_find(head, SPAN("# captured on")) < 16)
		return true;
	while (head.len && addresses + others < MOST_LINES) {
		const struct span text = text_cut_line(&head);
		struct script_line line;
		const enum script_line_kind kind = script_line_parse(&line, text);

		if (kind == SCRIPT_SIDE_EVENT &&
		    span_find(line.side_event, SPAN("]: ")) != SPAN_ABSENT)
			return true;
		if (kind == SCRIPT_SAMPLE &&
		    (span_find(line.branches, SPAN("/0x")) != SPAN_ABSENT ||
		     (line.has_time && line.has_pid && (line.event.len || line.has_address))))
			return true;

		/* With -F ip, a line is only a padded address. */
		if (line.has_address && kind != SCRIPT_OTHER && text.len >= 16 &&
		    is_blank(text.ptr[0]) && !line.has_time && !line.event.len)
			addresses++;
		else if (kind != SCRIPT_EMPTY)
			others++;
	}
	return addresses > others;
}

static const struct perf_event *
event_of(struct script *s, struct span printed)
{
	struct arena *arena = &s->recording->arena;
	struct printed_event *known = map_get_text(&s->events, printed);

	if (!known) {
		struct perf_event *event = recording_add_event(s->recording, s->error);

		if (!event)
			return s->unnamed_event;
		event->name = event_name(arena, printed);
		known = arena_alloc(arena, sizeof *known);
		*known = (struct printed_event){arena_span(arena, printed), event};
		map_put_text(&s->events, known);
	}
	return known->event;
}

/* Returns the newest build of the file that a frame names, or NULL if it names no file. */
static const struct perf_module *
module_named(struct script *s, struct span path)
{
	if (span_is(path, MODULE_UNKNOWN))
		return s->unknown;
	if (!span_starts(path, SPAN("/")) && !span_is(path, "[vdso]"))
		return NULL;

	const struct perf_module *module = recording_find(s->recording, path);

	while (module && module->next_build)
		module = module->next_build;
	return module ? module : recording_module(s->recording, path, SPAN(""));
}

/* If the text names a module, that corrects a lookup which the missing pid has led astray. */
static struct perf_address
locate_ip(struct script *s, struct locator *locator, struct printed_frame ip)
{
	const struct perf_address found = locate(locator, ip.number);

	if (!ip.module || span_equal(ip.module->name, found.module->name))
		return found;
	return locate(&(struct locator){.own = map_get_id(&s->by_module.by_pid, ip.module->number),
					.unknown = locator->unknown},
		      ip.number);
}

/*
 * Without the records of forks, a pid that has not mapped an address may be a child, which keeps
 * the code that its parent had there. If the parent has replaced that, the sample may be of either.
 */
static bool
may_be_of_replaced_code(const struct script *s, uint64_t address)
{
	return s->pending.has_pid && s->remapped.segments.len &&
	       locate(&(struct locator){.own = &s->remapped}, address).module &&
	       !locate(&(struct locator){.own = s->pending.process}, address).module;
}

/* Visits a sample that has these frames and the printed branches. */
static void
visit(struct script *s, const struct printed_frame *frames, size_t depth)
{
	const struct pending *pending = &s->pending;
	const struct offset_pair *printed = s->printed_branches.items;
	const size_t count = s->printed_branches.len;
	const struct process *shared = &s->processes.kernel;
	struct locator locator = {.own = pending->process,
				  .shared = shared,
				  .unknown = shared->segments.len ? s->unknown : s->link_addresses};
	struct perf_sample sample = {.event = pending->event,
				     .ip = {s->unknown, 0},
				     .nbranches = count,
				     .repeats = pending->repeats};

	ARRAY_RESERVE(s->branches, count);
	sample.branches = s->branches.items;
	for (size_t i = 0; i < count; i++) {
		s->branches.items[i].from = locate(&locator, printed[i].from);
		s->branches.items[i].to = locate(&locator, printed[i].to);
	}
	if (depth && pending->is_stack) {
		ARRAY_RESERVE(s->stack, depth);
		resolve_stack(&s->resolver, &locator,
			      (struct printed_stack){frames, depth, count ? printed[0].to : 0},
			      s->stack.items);
		sample.stack = s->stack.items;
		sample.depth = depth;
		sample.ip = sample.stack[0];
	} else if (depth) {
		sample.ip = locate_ip(s, &locator, frames[0]);
	} else if (count) {
		sample.ip = sample.branches[0].to;
	}
	s->doubtful_samples +=
	    s->processes_overlap && !pending->process && !module_is_in_kernel(sample.ip.module);
	if (count || (depth && !frames[0].module))
		s->doubtful_children +=
		    may_be_of_replaced_code(s, count ? printed[0].to : frames[0].number);
	if (!s->recording->is_done)
		s->recording->visit(s->recording->context, &sample);
}

static void
forget_pending(struct script *s)
{
	s->pending = (struct pending){.frames = {s->pending.frames.items, 0, s->pending.frames.cap},
				      .event = s->unnamed_event,
				      .repeats = 1};
	s->printed_branches.len = 0;
}

/* Visits what is pending, if there is anything. */
static void
finish_sample(struct script *s)
{
	const struct pending *pending = &s->pending;
	const size_t depth = pending->frames.len;

	if (!depth && !pending->has_start && !s->printed_branches.len)
		return;
	if (pending->is_stack || depth < 2)
		visit(s, pending->frames.items, depth);
	else
		for (size_t i = 0; i < depth; i++)
			visit(s, &pending->frames.items[i], 1);
	forget_pending(s);
}

static void
take_frame(struct script *s, const struct script_line *line)
{
	struct pending *pending = &s->pending;
	const size_t depth = pending->frames.len;

	if (!line->address && pending->is_stack)
		return;

	/* What looked like the ip of the line before was its pid or its period. */
	if (!pending->is_stack && depth == 1 && !pending->has_start)
		pending->process =
		    map_get_id(&s->processes.by_pid, pending->frames.items[0].number);
	if (!pending->is_stack)
		pending->frames.len = 0;
	else if (pending->last_was_inlined &&
		 pending->frames.items[depth - 1].number == line->address)
		pending->frames.len--; /* perf repeats a frame for each function inlined there */
	pending->is_stack = true;
	pending->last_was_inlined = span_is(line->module, "inlined");
	*ARRAY_PUSH(pending->frames) =
	    (struct printed_frame){line->address, module_named(s, line->module)};
}

/*
 * Takes a line that has only an address, and no tab before it. It is a sample of its own, unless it
 * follows a sample's start or comes before a sample's branches. So a run of them must wait.
 */
static void
take_address(struct script *s, const struct script_line *line)
{
	enum { DEEPEST_STACK = 8192 };
	struct pending *pending = &s->pending;

	if (pending->has_start && (pending->is_stack || !pending->frames.len)) {
		take_frame(s, line);
		return;
	}
	if (pending->is_stack || pending->has_start || pending->frames.len == DEEPEST_STACK)
		finish_sample(s);
	*ARRAY_PUSH(pending->frames) =
	    (struct printed_frame){line->address, module_named(s, line->module)};
}

static void
take_sample_line(struct script *s, const struct script_line *line)
{
	struct pending *pending = &s->pending;
	const bool has_start = line->has_time || line->has_pid || line->event.len;

	if (!has_start && !line->branches.len) {
		take_address(s, line);
		return;
	}
	if (has_start || line->has_address) {
		finish_sample(s);
		pending->has_start = true;
		pending->has_pid = line->has_pid;
		pending->event = event_of(s, line->event);
		pending->process =
		    line->has_pid ? map_get_id(&s->processes.by_pid, line->pid) : NULL;
		if (line->has_address)
			*ARRAY_PUSH(pending->frames) =
			    (struct printed_frame){line->address, module_named(s, line->module)};
	} else {
		pending->is_stack = true;
	}
	if (!script_branches_parse(line->branches, &s->printed_branches, s->error))
		forget_pending(s);
	else if (line->branches.len)
		finish_sample(s);
}

/* Takes a number up to the next byte that cannot be part of one, and passes over that byte. */
static bool
take_number(struct span *text, bool is_hex, uint64_t *number)
{
	size_t len = 0;

	*text = span_trim(*text);
	if (span_skip(text, SPAN("-1/"))) {
		*number = KERNEL_PID;
		return true;
	}
	while (len < text->len && (hex_digit(text->ptr[len]) < 16 || text->ptr[len] == 'x'))
		len++;

	const struct span digits = {text->ptr, len};

	*text = span_after(*text, MIN(len + 1, text->len));
	return is_hex ? script_hex_parse(digits, number) : parse_decimal(digits, number);
}

/* Whether a process has other code at an address than the segment has. */
static bool
clashes(const struct process *process, struct segment segment, uint64_t address)
{
	const struct perf_address old = locate(&(struct locator){.own = process}, address);

	return old.module && (old.module != segment.module ||
			      old.offset != segment.offset + (address - segment.start));
}

static void
add_mapping(struct script *s, uint32_t pid, struct segment segment)
{
	struct process *own = process_of(&s->processes, pid), *shared = &s->processes.kernel;
	const uint64_t ends[] = {segment.start, segment.start + segment.size - 1};

	for (size_t i = 0; i < COUNT_OF(ends) && segment.size; i++) {
		if (!clashes(own, segment, ends[i])) {
			s->processes_overlap |= clashes(shared, segment, ends[i]);
			continue;
		}
		process_map(&s->remapped, segment);

		/* A child or a parent may still have the code that this replaces. */
		for (size_t j = 0; j < s->processes.all.len && !s->processes_overlap; j++)
			s->processes_overlap = s->processes.all.items[j] != own &&
					       clashes(s->processes.all.items[j], segment, ends[i]);
	}
	process_map(own, segment);
	process_map(shared, segment);
	process_map(process_of(&s->by_module, segment.module->number), segment);
}

/* Parses "PID/TID: [0xSTART(0xSIZE) @ OFFSET ... <BUILDID>]: r-xp PATH". */
static bool
take_mapping(struct script *s, struct span text)
{
	struct segment segment = {0};
	uint64_t pid = 0;
	bool ok = take_number(&text, false, &pid);

	span_cut(&text, '[');
	ok = ok && take_number(&text, true, &segment.start) &&
	     take_number(&text, true, &segment.size);
	span_cut(&text, '@');

	struct span identity = span_cut(&text, ']');

	ok = ok && take_number(&identity, true, &segment.offset) && span_skip(&text, SPAN(":"));
	span_cut(&identity, '<');

	const struct span build_id = span_cut(&identity, '>'), protection = span_cut_word(&text);

	for (size_t i = 0; i < build_id.len; i++)
		ok = ok && build_id.len % 2 == 0 && strchr("0123456789abcdef", build_id.ptr[i]) &&
		     build_id.ptr[i];
	if (!ok || !protection.len)
		return fail(s->error,
			    "expected a mapping, PID/TID: [START(SIZE) @ OFFSET]: r-xp PATH");
	/* With build ids, perf shows the kernel's code as ---p. */
	if (memchr(protection.ptr, 'x', protection.len) || pid == KERNEL_PID)
		add_mapping(s, (uint32_t)pid,
			    segment_of_mapping(s->recording, segment, span_trim(text), build_id));
	return true;
}

/* Parses "PID:TID):(PID:TID)", which are the thread and its parent. */
static void
take_fork_or_exit(struct script *s, struct span text, bool is_fork)
{
	uint64_t pid, tid, parent;

	if (!take_number(&text, false, &pid) || !take_number(&text, false, &tid) ||
	    !span_skip(&text, SPAN(":(")) || !take_number(&text, false, &parent) ||
	    MAX(pid, parent) >= KERNEL_PID)
		return;

	const struct task task = {(uint32_t)pid, (uint32_t)tid};

	if (!is_fork) {
		processes_exit(&s->processes, task);
		return;
	}
	processes_fork(&s->processes, task, pid == tid ? (uint32_t)parent : task.pid, s->error);
	/* By default, a sample shows only its thread. */
	if (pid != tid)
		map_set_id(&s->processes.by_pid, tid, process_of(&s->processes, task.pid));
}

static void
take_side_event(struct script *s, struct span text)
{
	const bool is_fork = span_skip(&text, SPAN("FORK("));
	uint64_t lost;

	if (is_fork || span_skip(&text, SPAN("EXIT("))) {
		take_fork_or_exit(s, text, is_fork);
		return;
	}

	const struct span type = span_cut_word(&text);

	if (span_is(type, "MMAP") || span_is(type, "MMAP2"))
		take_mapping(s, text);
	else if (span_is(type, "LOST") && span_is(span_cut_word(&text), "lost") &&
		 take_number(&text, false, &lost))
		s->recording->lost_samples = saturating_add(s->recording->lost_samples, lost);
}

/* With -F pid,ip and call stacks, a sample starts with a line that has its pid and a blank. */
static void
take_number_line(struct script *s, uint64_t number, bool ends_in_blank)
{
	finish_sample(s);
	s->pending.has_pid = ends_in_blank && !s->lines_end_in_blanks;
	if (s->pending.has_pid)
		s->pending.process = map_get_id(&s->processes.by_pid, number);
	else
		s->pending.repeats = number;
}

/* Returns false for a line that is no part of a recording. */
static bool
take_line(struct script *s, struct span text)
{
	struct script_line line;
	const enum script_line_kind kind = script_line_parse(&line, text);
	/* The line's last blanks were cut off, but they are still there after it. */
	const bool ends_in_blank = text.ptr[text.len] == ' ';

	switch (kind) {
	case SCRIPT_EMPTY:
		if (s->pending.frames.len)
			finish_sample(s);
		break;
	case SCRIPT_NUMBER:
		take_number_line(s, line.number, ends_in_blank);
		break;
	case SCRIPT_SIDE_EVENT:
		finish_sample(s);
		s->lines_end_in_blanks = ends_in_blank;
		take_side_event(s, line.side_event);
		break;
	case SCRIPT_FRAME:
		take_frame(s, &line);
		break;
	case SCRIPT_SAMPLE:
		take_sample_line(s, &line);
		break;
	case SCRIPT_OTHER:
		return false;
	}
	if (!line.branches.len && kind != SCRIPT_FRAME &&
	    (span_find(text, SPAN("/P/-/")) != SPAN_ABSENT ||
	     span_find(text, SPAN("/M/-/")) != SPAN_ABSENT))
		error_set(s->error, "expected branches as addresses; give perf script -F brstack");
	return true;
}

bool
perf_script_read(struct recording *recording, struct source *source, struct error *error)
{
	struct script s = {.recording = recording,
			   .error = error,
			   .unknown = recording_module(recording, SPAN(MODULE_UNKNOWN), SPAN("")),
			   .link_addresses =
			       recording_module(recording, SPAN(MODULE_LINK_ADDRESSES), SPAN(""))};
	struct recurring others = {.what = "lines that are no part of a recording"};
	uint64_t number = 0;

	s.unnamed_event = event_of(&s, SPAN(""));
	forget_pending(&s);
	for (struct span text;
	     !failed(error) && !recording->is_done && source_line(source, &text, error);) {
		number++;
		if (!take_line(&s, text))
			warn_recurring(&others, "%s: line %" PRIu64 " is left out: '%.*s'",
				       source->name, number, (int)MIN(text.len, 60), text.ptr);
		if (failed(error)) {
			error_prefix(error, "line %" PRIu64, number);
			recording_salvage(recording);
		}
	}
	finish_sample(&s);
	recurring_finish(&others);
	if (s.resolver.ambiguous_leaves)
		warn("%s: %" PRIu64 " samples count as " MODULE_UNKNOWN ", since their call stacks "
		     "have offsets without modules; add dso to the fields of perf script -F",
		     source->name, s.resolver.ambiguous_leaves);
	/* Those samples went to the latest mapping, which may be wrong, so none are salvaged. */
	if (s.doubtful_samples) {
		error_expect_elsewhere(error);
		error_set(
		    error,
		    "several processes have code at the same addresses, and %" PRIu64
		    " samples do not say which is theirs; add pid to the fields of perf script -F",
		    s.doubtful_samples);
	}
	if (s.doubtful_children)
		(void)fail_elsewhere(
		    error,
		    "a process has replaced code that its children may still have, and %" PRIu64
		    " samples may be of either; give perf script --show-task-events",
		    s.doubtful_children);
	free(s.remapped.segments.items);
	free(s.pending.frames.items);
	free(s.printed_branches.items);
	free(s.stack.items);
	free(s.branches.items);
	map_free(&s.events);
	processes_free(&s.processes);
	processes_free(&s.by_module);
	return !failed(error);
}
