/*
 * GCC's AutoFDO format, in little-endian words of 32 bits. Its two versions differ only in strings:
 * "*704" counts them in words and pads them, and 2 counts bytes. It stores no totals.
 */
#include <inttypes.h>

#include "formats/sample/name-table.h"
#include "formats/sample/reader.h"
#include "samples/summary.h"
#include "stream/name.h"

#define GCC_MAGIC "adcg"
#define GCC_704 UINT32_C(0x3430372a)
#define GCC_NAMES UINT32_C(0xaa000000)
#define GCC_FUNCTIONS UINT32_C(0xac000000)
#define GCC_MODULES UINT32_C(0xae000000)

enum { CALL_HISTOGRAM = 7, DISCRIMINATOR_MAX = 0xffff };

struct gcc_reader {
	struct sample_reader r;
	struct cursor c;
	struct span *names;
	size_t nnames;
	struct map counted; /* the names of functions that have had samples */
};

/* Makers disagree on the length that follows the tag, and no reader uses it. */
static void
expect_section(struct cursor *c, uint32_t tag, const char *section)
{
	c->section = section;

	const uint32_t found = cur_u32(c);

	if (found != tag)
		cur_error(c, "expected the tag %#" PRIx32 ", found %#" PRIx32, tag, found);
	cur_u32(c);
}

static void
read_strings(struct gcc_reader *g, uint64_t unit)
{
	struct arena *arena = &g->r.import->arena;
	struct cursor *c = &g->c;

	expect_section(c, GCC_NAMES, "name table");
	g->nnames = cur_backed(c, cur_u32(c), 4, "names");
	g->names = arena_array(arena, g->nnames, sizeof *g->names);
	for (size_t i = 0; i < g->nnames && cur_ok(c); i++) {
		struct span padded = cur_span(c, cur_u32(c) * unit);

		name_import(arena, span_cut(&padded, '\0'), &g->names[i], c->error);
	}
}

static struct span
name_at(const struct gcc_reader *g, uint64_t index)
{
	if (index < g->nnames && cur_ok(&g->c))
		return g->names[index];
	cur_error(&g->c, "expected one of the %zu names, found number %" PRIu64, g->nnames, index);
	return SPAN("%");
}

static uint64_t
read_offset(struct cursor *c)
{
	const uint32_t offset = cur_u32(c);

	return place_of(offset >> 16, offset & DISCRIMINATOR_MAX);
}

static void
read_line(struct gcc_reader *g, struct frame *frame)
{
	struct cursor *c = &g->c;
	const uint64_t place = read_offset(c);
	uint32_t calls = cur_u32(c);

	push_sample(&g->r, frame, place, cur_u64(c));
	for (; calls && cur_ok(c); calls--) {
		const uint32_t kind = cur_u32(c);

		if (kind != CALL_HISTOGRAM)
			cur_error(c, "expected a call target, found a value of kind %" PRIu32,
				  kind);

		const struct span name = name_at(g, cur_u64(c));

		push_target(&g->r, frame, TAG_CALL, place, name, cur_u64(c));
	}
}

static void
read_lines(struct gcc_reader *g, struct frame *frame)
{
	uint32_t lines = cur_u32(&g->c);

	g->r.unread[frame->depth] = cur_u32(&g->c);
	for (; lines && cur_ok(&g->c); lines--)
		read_line(g, frame);
}

static void
add_up_totals(struct frame *root)
{
	for (struct walk at = walk_from(root); at.frame; walk_step(&at)) {
		struct frame *frame = at.frame;

		for (uint32_t i = 0; !at.leaving && i < frame->nsamples; i++)
			frame->total = saturating_add(frame->total, frame->samples[i].count);
		if (at.leaving && frame->parent)
			frame->parent->total = saturating_add(frame->parent->total, frame->total);
	}
}

/* Each alias of a function repeats its samples under the one name, so only their heads add. */
static void
discount_alias(struct gcc_reader *g)
{
	struct frame *root = &g->r.root;

	if (map_get_text(&g->counted, root->name))
		*root = (struct frame){.name = root->name, .head = root->head};
	else if (root->total)
		map_put_text(&g->counted,
			     arena_copy(&g->r.import->arena, &root->name, sizeof root->name));
}

static void
read_function(struct gcc_reader *g)
{
	struct frame *frame = &g->r.root;
	const uint64_t head = cur_u64(&g->c);

	start_function(&g->r, name_at(g, cur_u32(&g->c)));
	frame->head = head;
	read_lines(g, frame);
	while (frame && cur_ok(&g->c)) {
		if (g->r.unread[frame->depth]-- == 0) {
			frame = frame->parent;
			continue;
		}

		const uint64_t place = read_offset(&g->c);

		if ((frame = push_inlinee(&g->r, frame, place, name_at(g, cur_u32(&g->c)))))
			read_lines(g, frame);
	}
	add_up_totals(&g->r.root);
	discount_alias(g);
	put_function(&g->r);
}

static bool
gcc_sniff(struct span head)
{
	return span_starts(head, SPAN(GCC_MAGIC)) && memchr(head.ptr, '\0', MIN(head.len, 12));
}

/* What follows the functions is of no use to any compiler now. */
static bool
gcc_read(struct import *import)
{
	struct gcc_reader g = {.c = import_slurp(import, "header")};

	cur_u32(&g.c);

	const uint32_t version = cur_u32(&g.c);

	if (version != 2 && version != GCC_704)
		(void)cur_unsupported(
		    &g.c,
		    "unsupported version of GCC's format: expected 2 or *704, found %#" PRIx32,
		    version);
	import->version = version == 2 ? 2 : 704;
	cur_u32(&g.c);
	sample_reader_init(&g.r, import, (struct type){.kind = KIND_SAMPLE}, NULL);
	read_strings(&g, version == 2 ? 1 : 4);
	expect_section(&g.c, GCC_FUNCTIONS, "functions");
	for (uint32_t left = cur_u32(&g.c); left && cur_ok(&g.c); left--)
		read_function(&g);
	map_free(&g.counted);
	return sample_reader_finish(&g.r);
}

struct gcc_writer {
	struct sample_writer w;
	struct name_table table;
	struct buf body; /* of the section in hand */
	bool loses_totals, loses_discriminators;
};

static void
put_section(struct gcc_writer *g, uint32_t tag)
{
	buf_le32(&g->w.out->buf, tag);
	buf_le32(&g->w.out->buf, (uint32_t)(g->body.len / 4));
	output_write(g->w.out, buf_view(&g->body));
	g->body.len = 0;
}

static void
put_string(struct gcc_writer *g, struct span name, size_t unit)
{
	struct buf *raw = &g->w.scratch;

	raw->len = 0;
	put_terminated(raw, name, g->w.error);
	buf_fill(raw, '\0', (unit - raw->len % unit) % unit);
	buf_le32(&g->body, (uint32_t)(raw->len / unit));
	buf_put(&g->body, buf_view(raw));
}

/* To GCC the number 0 means no function, so the table starts with the empty name. */
enum { FIRST_NAME = 1 };

static void
put_offset(struct gcc_writer *g, const struct frame *frame, uint64_t place)
{
	check_line(&g->w, frame, place);
	g->loses_discriminators |= place_minor(place) > DISCRIMINATOR_MAX;
	buf_le32(&g->body, place_major(place) << 16 | (place_minor(place) & DISCRIMINATOR_MAX));
}

static void
put_line(struct gcc_writer *g, const struct frame *frame, struct sample line, struct targets calls)
{
	put_offset(g, frame, line.place);
	buf_le32(&g->body, (uint32_t)(calls.end - calls.at));
	buf_le64(&g->body, line.count);
	for (const struct field *call = calls.at; call < calls.end; call++) {
		buf_le32(&g->body, CALL_HISTOGRAM);
		buf_le64(&g->body, FIRST_NAME + target_number(&g->table, call));
		buf_le64(&g->body, call->value);
	}
}

static void
put_frame(struct gcc_writer *g, const struct frame *frame)
{
	struct targets calls = targets_of(frame, TAG_CALL);
	uint64_t sum = 0;

	if (frame->parent)
		put_offset(g, frame->parent, frame->place);
	else
		buf_le64(&g->body, frame->head);
	buf_le32(&g->body, FIRST_NAME + frame_name_number(&g->table, frame));
	buf_le32(&g->body, frame->nsamples);
	buf_le32(&g->body, frame->ninlinees);
	for (const struct sample *s = frame->samples; s < frame->samples + frame->nsamples; s++) {
		put_line(g, frame, *s, take_calls(&g->w, &calls, s->place));
		sum = saturating_add(sum, s->count);
	}
	for (uint32_t i = 0; i < frame->ninlinees; i++)
		sum = saturating_add(sum, frame->inlinees[i]->total);
	g->loses_totals |= sum != frame->total;
}

static void
put_sections(struct gcc_writer *g, size_t unit)
{
	const struct trees *trees = &g->w.trees;

	buf_le32(&g->body, (uint32_t)g->table.names.len + FIRST_NAME);
	put_string(g, SPAN("%"), unit);
	for (size_t i = 0; i < g->table.names.len; i++)
		put_string(g, g->table.names.items[i]->name, unit);
	put_section(g, GCC_NAMES);
	buf_le32(&g->body, (uint32_t)trees->roots.len);
	for (size_t i = 0; i < trees->roots.len; i++)
		for (struct walk at = walk_from(trees->roots.items[i]); at.frame; walk_step(&at))
			if (!at.leaving)
				put_frame(g, at.frame);
	put_section(g, GCC_FUNCTIONS);
	buf_le32(&g->body, 0);
	put_section(g, GCC_MODULES);
}

static bool
gcc_write(struct profile *profile, const struct write_options *options, struct output *out,
	  struct error *error)
{
	struct gcc_writer g = {
	    .w = {.profile = profile, .options = options, .out = out, .error = error}};
	const bool is_704 =
	    options->sample.gcc_version ? options->sample.gcc_version == 704 : options->first;

	if (options->sample.gcc_version > 2 && !is_704)
		return fail(error, "--gcc-version: expected 2 or 704, found %" PRIu64,
			    options->sample.gcc_version);
	sample_writer_start(&g.w, "gcc", 0);
	name_table_build(&g.table, &g.w);
	trees_sort_hottest(&g.w.trees);
	buf_puts(&out->buf, GCC_MAGIC);
	buf_le32(&out->buf, is_704 ? GCC_704 : 2);
	buf_le32(&out->buf, 0);
	put_sections(&g, is_704 ? 4 : 1);
	if (g.loses_totals)
		warn("the gcc format will not hold totals; each becomes the sum of its samples");
	if (g.loses_discriminators)
		warn("the gcc format will hold only the low 16 bits of a discriminator");
	buf_free(&g.body);
	name_table_free(&g.table);
	return sample_writer_finish(&g.w);
}

const struct format format_gcc = {
    .name = "gcc",
    .families = FAMILY_BIT(FAMILY_SAMPLE),
    .is_binary = true,
    .sniff = gcc_sniff,
    .read = gcc_read,
    .write = gcc_write,
    .options = "gcc-version",
};
