/* LLVM's binary format for sample profiles, and the compact one of LLVM 16 and before: readers. */
#include "formats/sample/binary.h"
#include "formats/sample/flags.h"

#include <inttypes.h>

#include "samples/summary.h"
#include "stream/name.h"

unsigned
sample_magic(struct span head)
{
	struct error error = {0};
	struct cursor c = cur_over(head, "magic", &error);
	const uint64_t magic = cur_uleb(&c);

	return magic >> 8 == SAMPLE_MAGIC >> 8 ? magic & 0xff : 0;
}

void
read_version(struct import *import, struct cursor *c, uint64_t newest)
{
	cur_uleb(c);
	import->version = cur_uleb(c);
	if (import->version < SAMPLE_VERSION || import->version > newest)
		(void)cur_unsupported(
		    c, "unsupported version: expected %d%s, found %" PRIu64 "%s", SAMPLE_VERSION,
		    newest > SAMPLE_VERSION ? " or 104" : "", import->version,
		    import->version == 105 ? ", which has composite profiles" : "");
}

static void
note_summary(const struct import *import, const struct stored_summary *s)
{
	import_note(import,
		    "sample-summary %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64,
		    s->total, s->max_count, s->max_function_count, s->counts, s->functions);
	for (const struct summary_entry *e = s->entries; e < s->entries + s->nentries; e++)
		import_note(import, "sample-cutoff %" PRIu32 " %" PRIu64 " %" PRIu64, e->cutoff,
			    e->min_count, e->counts);
}

void
read_summary(struct binary_reader *b, struct cursor *c)
{
	struct import *import = b->r.import;
	struct stored_summary *s = &b->summary;

	s->total = cur_uleb(c);
	s->max_count = cur_uleb(c);
	s->max_function_count = cur_uleb(c);
	s->counts = cur_uleb(c);
	s->functions = cur_uleb(c);
	s->nentries = cur_backed(c, cur_uleb(c), 3, "cutoffs");
	s->entries = arena_array(&import->arena, s->nentries, sizeof *s->entries);
	for (struct summary_entry *e = s->entries; e < s->entries + s->nentries; e++) {
		const uint64_t cutoff = cur_uleb(c);

		if (cutoff > CUTOFF_SCALE)
			cur_error(c, "expected a cutoff in millionths, found %" PRIu64, cutoff);
		e->cutoff = (uint32_t)cutoff;
		e->min_count = cur_uleb(c);
		e->counts = cur_uleb(c);
	}
	if (!cur_ok(c))
		return;
	note_summary(import, s);
	if (import->options->verify && b->r.place_mask == UINT64_MAX) {
		b->copy.names = b->r.sink.names;
		b->r.copy = &b->copy;
	}
}

void
read_names(struct binary_reader *b, struct cursor *c, uint64_t count, enum name_form form)
{
	struct arena *arena = &b->r.import->arena;

	b->nnames = cur_backed(c, count, form == NAMES_MD5_FIXED ? 8 : 1, "names");
	b->names = arena_array(arena, b->nnames, sizeof *b->names);
	for (size_t i = 0; i < b->nnames && cur_ok(c); i++) {
		if (form == NAMES_TEXT)
			name_import(arena, cur_string(c), &b->names[i], c->error);
		else
			b->names[i] =
			    name_of_id(arena, form == NAMES_MD5_FIXED ? cur_u64(c) : cur_uleb(c));
	}
	b->nnames = cur_ok(c) ? b->nnames : 0;
	name_pool_add_all(b->r.sink.names, b->names, b->nnames);
}

static void
refuse_index(const struct cursor *c, uint64_t index, size_t count, const char *table)
{
	error_expect(c->error, PROBLEM_SAMPLE_NAME_TABLE);
	cur_error(c, "expected one of the %zu %s, found number %" PRIu64, count, table, index);
}

size_t
read_index(struct cursor *c, size_t count, const char *table)
{
	const uint64_t index = cur_uleb(c);

	if (index < count)
		return (size_t)index;
	refuse_index(c, index, count, table);
	return 0;
}

static ALWAYS_INLINE struct span
take_name(const struct binary_reader *b, struct ulebs *numbers)
{
	const uint64_t index = ulebs_take(numbers);

	if (index < b->nnames)
		return b->names[index];
	refuse_index(ulebs_done(*numbers), index, b->nnames, "names");
	return SPAN("%");
}

static ALWAYS_INLINE uint64_t
take_place(struct ulebs *numbers, uint32_t last_line)
{
	const uint64_t line = ulebs_take_small(numbers), discriminator = ulebs_take_small(numbers);

	if (UNLIKELY(line > last_line || discriminator > UINT32_MAX))
		cur_error(ulebs_done(*numbers),
			  "expected a line offset and discriminator, found %" PRIu64 ".%" PRIu64,
			  line, discriminator);
	return place_of((uint32_t)line, (uint32_t)discriminator);
}

struct span
read_name(const struct binary_reader *b, struct cursor *c)
{
	struct ulebs numbers = ulebs_of(c);
	const struct span name = take_name(b, &numbers);

	ulebs_done(numbers);
	return name;
}

uint64_t
read_place(struct cursor *c)
{
	struct ulebs numbers = ulebs_of(c);
	const uint64_t place = take_place(&numbers, UINT32_MAX);

	ulebs_done(numbers);
	return place;
}

static ALWAYS_INLINE void
take_targets_at(struct binary_reader *b, struct ulebs *numbers, struct frame *frame, enum tag tag,
		uint64_t place)
{
	for (uint64_t left = ulebs_take_small(numbers); left && cur_ok(numbers->cursor); left--) {
		const struct span name = take_name(b, numbers);

		push_target(&b->r, frame, tag, place, name, ulebs_take(numbers));
	}
}

static ALWAYS_INLINE size_t
take_count(struct ulebs *numbers, size_t least_bytes, const char *items)
{
	const uint64_t count = ulebs_take_small(numbers);

	return cur_backed(ulebs_done(*numbers), count, least_bytes, items);
}

/* Reads as far as the first inlinee. */
static ALWAYS_INLINE void
take_body(struct binary_reader *b, struct ulebs *numbers, struct frame *frame)
{
	struct arena *arena = &b->r.scratch.arena;

	trees_add_count(&b->r.scratch, &frame->total, ulebs_take(numbers));

	const size_t lines = take_count(numbers, 4, "lines");

	if (frame->sample_room == 0 && lines <= UINT32_MAX) {
		frame->samples = arena_alloc(arena, lines * sizeof *frame->samples);
		frame->sample_room = (uint32_t)lines;
	}
	for (size_t left = lines; left && cur_ok(numbers->cursor); left--) {
		const uint64_t place = take_place(numbers, LINE_OFFSET_MAX);

		push_sample(&b->r, frame, place, ulebs_take(numbers));
		take_targets_at(b, numbers, frame, TAG_CALL, place);
	}
	b->r.unread[frame->depth] = take_count(numbers, 6, "inlinees");
}

static void
read_types(struct binary_reader *b, struct cursor *c, struct frame *frame)
{
	struct ulebs numbers = ulebs_of(c);

	for (uint64_t left = ulebs_take(&numbers); left && cur_ok(c); left--)
		take_targets_at(b, &numbers, frame, TAG_TYPE, take_place(&numbers, UINT32_MAX));
	ulebs_done(numbers);
}

void
read_tree(struct binary_reader *b, struct cursor *c)
{
	struct ulebs numbers = ulebs_of(c);

	for (struct frame *frame = b->r.root; frame && cur_ok(c);) {
		take_body(b, &numbers, frame);
		for (; frame && b->r.unread[frame->depth] == 0; frame = frame->parent) {
			if (b->has_types) {
				read_types(b, ulebs_done(numbers), frame);
				numbers = ulebs_of(c);
			}
		}
		if (frame) {
			const uint64_t place = take_place(&numbers, UINT32_MAX);

			b->r.unread[frame->depth]--;
			frame = push_inlinee(&b->r, frame, place, take_name(b, &numbers));
		}
	}
	ulebs_done(numbers);
}

static bool
summary_agrees(const struct stored_summary *stored, const struct trees *trees,
	       void (*add)(struct summary *, const struct trees *))
{
	struct summary s = {0};
	struct summary_entry entries[STANDARD_CUTOFFS];

	add(&s, trees);
	summary_entries(&s, standard_cutoffs, STANDARD_CUTOFFS, entries);

	bool agrees = s.total == stored->total && s.max_count == stored->max_count &&
		      s.max_function_count == stored->max_function_count &&
		      s.counts == stored->counts && s.functions == stored->functions;

	for (size_t i = 0; i < stored->nentries; i++)
		for (const struct summary_entry *e = entries; e < entries + STANDARD_CUTOFFS; e++)
			if (e->cutoff == stored->entries[i].cutoff)
				agrees &= e->min_count == stored->entries[i].min_count &&
					  e->counts == stored->entries[i].counts;
	summary_free(&s);
	return agrees;
}

/* LLVM may or may not sum contexts first, and may leave inlinees out without saying so. */
static void
check_summary(struct binary_reader *b)
{
	struct trees trees;

	tree_sum_finish(&b->copy, &trees);
	trees.type = b->r.type;
	if (!summary_agrees(&b->summary, &trees, summary_add_trees) &&
	    !summary_agrees(&b->summary, &trees, summary_add_roots)) {
		for (size_t i = 0; i < trees.roots.len; i++)
			trees.roots.items[i]->ninlinees = 0;
		if (!summary_agrees(&b->summary, &trees, summary_add_trees))
			error_set(b->r.import->error,
				  "summary: it does not agree with the records' counts");
	}
	trees_free(&trees);
}

bool
binary_reader_finish(struct binary_reader *b)
{
	if (b->r.copy && !failed(b->r.import->error))
		check_summary(b);
	tree_sum_free(&b->copy);
	return sample_reader_finish(&b->r);
}

static bool
binary_sniff(struct span head)
{
	return sample_magic(head) == MAGIC_BINARY || sample_magic(head) == MAGIC_COMPACT;
}

static bool
binary_read(struct import *import)
{
	struct cursor c = import_slurp(import, "header");
	const bool is_compact = sample_magic(import->source->bytes) == MAGIC_COMPACT;
	struct binary_reader b = {0};

	read_version(import, &c, SAMPLE_VERSION);
	sample_reader_init(&b.r, import, sample_type_by_options(import),
			   (const char *const[]){is_compact ? FLAG_MD5 : NULL, NULL});
	c.section = "summary";
	read_summary(&b, &c);
	c.section = "name table";
	read_names(&b, &c, cur_uleb(&c), is_compact ? NAMES_MD5_LEB : NAMES_TEXT);
	c.section = "functions";
	if (is_compact) { /* a table of offsets follows the functions */
		const uint64_t table = cur_u64(&c);

		c = cur_section(&c, table - c.pos, "functions");
	}
	while (cur_more(&c)) {
		const uint64_t head = cur_uleb(&c);

		start_function(&b.r, read_name(&b, &c));
		b.r.root->head = head;
		read_tree(&b, &c);
		emit_function(&b.r);
	}
	/* Nothing else shows a cut between two functions. */
	if (b.r.functions < b.summary.functions)
		cur_error(&c, "the file is cut: expected %" PRIu64 " functions, found %" PRIu64,
			  b.summary.functions, b.r.functions);
	return binary_reader_finish(&b);
}

const struct format format_sample_binary = {
    .name = "binary",
    .families = FAMILY_BIT(FAMILY_SAMPLE),
    .is_binary = true,
    .sniff = binary_sniff,
    .read = binary_read,
    .write_trees = sample_binary_write,
    .options = "context-summary",
};
