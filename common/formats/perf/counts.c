#include "formats/perf/counts.h"

#include "base/sort.h"

/* A slot is free while its count is 0. */
struct counted_slot {
	struct counted what;
	uint64_t count;
};

struct counted_stack {
	struct span frames; /* words: the event, and then the module and offset of each frame */
	uint64_t count;
};

static uint64_t
owner_of(struct counted what)
{
	return (uint64_t)what.module << 32 | (uint64_t)what.event << 16 | what.kind;
}

static ALWAYS_INLINE struct counted_slot *
slot_for(const struct address_counts *counts, struct counted what)
{
	const uint64_t owner = owner_of(what);
	size_t at = (size_t)hash_pair(what.offsets.from ^ owner << 24, what.offsets.to ^ owner);

	for (;; at++) {
		struct counted_slot *slot = &counts->slots[at & (counts->cap - 1)];

		if ((slot->what.offsets.from == what.offsets.from &&
		     slot->what.offsets.to == what.offsets.to && owner_of(slot->what) == owner) ||
		    !slot->count)
			return slot;
	}
}

/* Makes sure that the table is at most half full after so many more additions. */
static void
reserve(struct address_counts *counts, size_t more)
{
	struct counted_slot *old = counts->slots;
	const size_t old_cap = counts->cap;

	if (counts->len + more <= old_cap / 2)
		return;
	for (counts->cap = MAX(old_cap, 1024); counts->len + more > counts->cap / 2;)
		counts->cap *= 2;
	counts->slots = xcalloc(counts->cap, sizeof *old);
	for (size_t i = 0; i < old_cap; i++)
		if (old[i].count)
			*slot_for(counts, old[i].what) = old[i];
	free(old);
}

static ALWAYS_INLINE void
add(struct address_counts *counts, struct counted what, uint64_t times)
{
	struct counted_slot *slot = slot_for(counts, what);

	if (UNLIKELY(!slot->count)) {
		slot->what = what;
		counts->len++;
	}
	slot->count = saturating_add(slot->count, times);
}

void
address_counts_add(struct address_counts *counts, struct counted what, uint64_t times)
{
	reserve(counts, 1);
	if (times)
		add(counts, what, times);
}

static void
push_frame(struct address_counts *counts, struct perf_address frame)
{
	*ARRAY_PUSH(counts->frames) = frame.module->number;
	*ARRAY_PUSH(counts->frames) = frame.offset;
}

/*
 * The leaf of a stack record is always the sample's ip. A call chain may start a few instructions
 * later, or leave out the kernel's part.
 */
static void
add_stack(struct address_counts *counts, const struct perf_sample *sample)
{
	counts->frames.len = 0;
	*ARRAY_PUSH(counts->frames) = sample->event->number;
	push_frame(counts, sample->ip);
	for (size_t i = sample->stack[0].module == sample->ip.module; i < sample->depth; i++)
		push_frame(counts, sample->stack[i]);

	const struct span frames = {(const char *)counts->frames.items,
				    counts->frames.len * sizeof(uint64_t)};
	struct counted_stack *stack = map_get_text(&counts->stacks_by_frames, frames);

	if (!stack) {
		stack = arena_alloc(&counts->arena, sizeof *stack);
		*stack = (struct counted_stack){arena_span(&counts->arena, frames), 0};
		map_put_text(&counts->stacks_by_frames, stack);
		*ARRAY_PUSH(counts->stacks) = stack;
	}
	stack->count = saturating_add(stack->count, sample->repeats);
}

void
address_counts_add_sample(struct address_counts *counts, const struct perf_sample *sample)
{
	const uint64_t times = sample->repeats;
	const uint16_t event = sample->event->number;
	const bool has_ranges = !sample->event->skips_branches;
	const struct perf_address ip = sample->ip;

	if (!times)
		return;
	counts->samples = saturating_add(counts->samples, times);
	reserve(counts, 1 + 2 * sample->nbranches);
	add(counts, (struct counted){{ip.offset, ip.offset}, ip.module->number, event, KIND_IP},
	    times);
	if (sample->depth)
		add_stack(counts, sample);
	for (size_t i = 0; i < sample->nbranches; i++) {
		const struct perf_address from = sample->branches[i].from,
					  to = sample->branches[i].to;
		const uint32_t module = to.module->number;
		const uint64_t source = from.module == to.module ? from.offset : 0;

		add(counts, (struct counted){{source, to.offset}, module, event, KIND_BRANCH},
		    times);
		if (i == 0 || !has_ranges)
			continue;

		/* From this target, the code ran straight on to the source of the next branch. */
		const struct perf_address end = sample->branches[i - 1].from;

		if (end.module == to.module && to.offset <= end.offset)
			add(counts,
			    (struct counted){{to.offset, end.offset}, module, event, KIND_RANGE},
			    times);
		else
			counts->lost_ranges = saturating_add(counts->lost_ranges, times);
	}
}

struct emitter {
	const struct recording *recording;
	struct sink sink;
	bool *has_ranges; /* by event */
	struct buf key;
};

/* Emits a record whose key is in the emitter. */
static void
emit(struct emitter *e, struct counted what, uint64_t count)
{
	const struct perf_module *module = e->recording->modules.items[what.module];
	const struct perf_event *event = e->recording->events.items[what.event];
	struct field fields[3];
	struct record record = {.name = module->name,
				.key = buf_view(&e->key),
				.heat = count,
				.fields = fields,
				.type = {.kind = what.kind}};

	if (module->build_id.len)
		fields[record.nfields++] =
		    (struct field){.tag = TAG_BUILD_ID, .text = module->build_id};
	if (event->name.len)
		fields[record.nfields++] = (struct field){.tag = TAG_EVENT, .text = event->name};
	if (what.kind == KIND_IP && e->has_ranges[what.event])
		fields[record.nfields++] = (struct field){.tag = TAG_BRANCHED, .value = count};
	sink_emit(e->sink, &record);
	e->key.len = 0;
}

static void
emit_stack(struct emitter *e, const struct counted_stack *stack)
{
	const uint64_t *words = (const void *)stack->frames.ptr;

	buf_offset(&e->key, words[2]);
	for (size_t i = 3; i < stack->frames.len / sizeof *words; i += 2) {
		const struct perf_module *module = e->recording->modules.items[words[i]];
		const bool is_other = words[i] != words[i - 2];

		buf_putc(&e->key, ',');
		if (is_other) {
			buf_put(&e->key, module->name);
			buf_putc(&e->key, '+');
		}
		buf_offset(&e->key, words[i + 1]);
		if (is_other && module->build_id.len) {
			buf_putc(&e->key, '@');
			buf_put(&e->key, module->build_id);
		}
	}
	emit(e,
	     (struct counted){
		 .module = (uint32_t)words[1], .event = (uint16_t)words[0], .kind = KIND_STACK},
	     stack->count);
}

static void
emit_loss(struct sink sink, const char *what, uint64_t count)
{
	struct record fact = fact_record(KIND_LOST, span_of(what));

	fact.fields = &(struct field){.tag = TAG_TIMES, .value = count};
	fact.nfields = 1;
	if (count)
		sink_emit(sink, &fact);
}

static int
compare_slots(const void *left, const void *right)
{
	const struct counted a = ((const struct counted_slot *)left)->what;
	const struct counted b = ((const struct counted_slot *)right)->what;

	if (owner_of(a) != owner_of(b))
		return COMPARE(owner_of(a), owner_of(b));
	return a.offsets.from != b.offsets.from ? COMPARE(a.offsets.from, b.offsets.from)
						: COMPARE(a.offsets.to, b.offsets.to);
}

void
address_counts_emit(struct address_counts *counts, const struct recording *recording,
		    struct sink sink)
{
	struct emitter e = {recording, sink, xcalloc(recording->events.len, sizeof(bool)), {0}};
	struct counted_slot *slots = counts->slots;
	size_t len = 0;

	emit_loss(sink, LOST_RANGES, counts->lost_ranges);
	emit_loss(sink, LOST_SAMPLES, recording->lost_samples);
	for (size_t i = 0; i < counts->cap; i++)
		if (slots[i].count)
			slots[len++] = slots[i];
	for (size_t i = 0; i < len; i++)
		e.has_ranges[slots[i].what.event] |= slots[i].what.kind == KIND_RANGE;
	sort_stable(slots, len, sizeof *slots, compare_slots);
	for (size_t i = 0; i < len; i++) {
		buf_offset(&e.key, slots[i].what.offsets.from);
		if (slots[i].what.kind != KIND_IP) {
			buf_putc(&e.key, '-');
			buf_offset(&e.key, slots[i].what.offsets.to);
		}
		emit(&e, slots[i].what, slots[i].count);
	}
	for (size_t i = 0; i < counts->stacks.len; i++)
		emit_stack(&e, counts->stacks.items[i]);
	free(e.has_ranges);
	buf_free(&e.key);
}

void
address_counts_free(struct address_counts *counts)
{
	free(counts->slots);
	free(counts->stacks.items);
	free(counts->frames.items);
	map_free(&counts->stacks_by_frames);
	arena_free(&counts->arena);
}
