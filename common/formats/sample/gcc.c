/* GCC's AutoFDO format: the reader. */
#include "formats/sample/gcc.h"

#include <inttypes.h>

#include "formats/sample/reader.h"
#include "formats/sample/writer.h"
#include "stream/name.h"

const struct gcc_version gcc_versions[GCC_VERSIONS] = {
    {704, UINT32_C(0x3430372a), NULL, 0, GCC_WORD_BYTES, .has_sources = false},
    {1, 1, "gcc-1", 5, GCC_WORD_BYTES, .drops_discriminators = true},
    {2, 2, "gcc-2", 12, 1, .drops_discriminators = true},
    {3, 3, "gcc-3", 16, 1, .has_sources = true, .numbers_copies = true},
};

const struct gcc_version *
gcc_version_for_producer(struct span producer)
{
	uint64_t release;

	if (!span_is(span_cut_word(&producer), "GNU") || span_is(span_cut_word(&producer), "AS"))
		return NULL;

	struct span number = span_cut_word(&producer);

	if (!parse_decimal(span_cut(&number, '.'), &release))
		return NULL;
	for (size_t i = GCC_VERSIONS - 1; gcc_versions[i].first_release; i--)
		if (release >= gcc_versions[i].first_release)
			return &gcc_versions[i];
	return NULL;
}

/* An entry of the name table. Both texts are in the stream's spelling. */
struct gcc_name {
	struct span name;
	struct span file; /* empty if it is unknown */
};

struct gcc_reader {
	struct sample_reader r;
	struct cursor c;
	const struct gcc_version *version;
	struct gcc_name *names;
	size_t nnames;
	struct map counted; /* the gcc_name of each function that has had samples */
};

static void
expect_tag(struct cursor *c, uint32_t tag, const char *section)
{
	c->section = section;

	const uint32_t found = cur_u32(c);

	if (found != tag)
		cur_error(c, "expected the tag %#" PRIx32 ", found %#" PRIx32, tag, found);
}

/* Makers disagree on the length that follows the tag, and no reader uses it. */
static void
expect_section(struct cursor *c, uint32_t tag, const char *section)
{
	expect_tag(c, tag, section);
	cur_u32(c);
}

/* The summary only restates the functions, so a writer computes it anew. */
static void
skip_summary(struct cursor *c)
{
	enum { TOTALS_BYTES = 5 * 8, CUTOFF_BYTES = 4 + 8 + 8 };

	expect_tag(c, GCC_SUMMARY, "summary");
	cur_span(c, TOTALS_BYTES);
	cur_span(c, cur_backed(c, cur_u64(c), CUTOFF_BYTES, "cutoffs") * CUTOFF_BYTES);
}

/* Whether the functions follow the names, if the lengths of names count this many bytes. */
static bool
names_fit(struct cursor trial, uint64_t unit)
{
	struct error error = {0};

	trial.error = &error;
	for (uint32_t left = cur_u32(&trial); left && cur_ok(&trial); left--)
		cur_span(&trial, cur_u32(&trial) * unit);
	return cur_u32(&trial) == GCC_FUNCTIONS;
}

/*
 * Older releases of create_gcov, such as Debian's 0.19, count strings in words whichever version
 * they are told to put in the header.
 */
static uint64_t
string_unit(const struct gcc_reader *g)
{
	const unsigned usual = g->version->string_unit;

	if (cur_ok(&g->c) && !g->version->has_sources && !names_fit(g->c, usual) &&
	    names_fit(g->c, GCC_WORD_BYTES))
		return GCC_WORD_BYTES;
	return usual;
}

static struct span
read_string(struct gcc_reader *g, uint64_t unit)
{
	struct span padded = cur_span(&g->c, cur_u32(&g->c) * unit), spelled = SPAN("%");

	name_import(&g->r.import->arena, span_cut(&padded, '\0'), &spelled, g->c.error);
	return keep_name(&g->r, spelled);
}

static void
emit_source(const struct gcc_reader *g, struct span name, struct field field)
{
	struct record fact = fact_record(KIND_SOURCE, name);

	fact.fields = &field;
	fact.nfields = 1;
	if (cur_ok(&g->c))
		import_emit(g->r.import, &fact);
}

static void
read_file_number(struct gcc_reader *g, struct gcc_name *entry, const struct span *files,
		 size_t nfiles)
{
	const uint32_t number = cur_u32(&g->c);

	if (number < nfiles) {
		entry->file = files[number];
		emit_source(g, entry->name, (struct field){.tag = TAG_FILE, .text = entry->file});
	} else if (number != GCC_NO_FILE) {
		cur_error(&g->c, "expected one of the %zu source files, found number %" PRIu32,
			  nfiles, number);
	}
}

static void
read_names(struct gcc_reader *g)
{
	struct arena *arena = &g->r.import->arena;
	struct cursor *c = &g->c;

	expect_section(c, GCC_NAMES, "name table");

	const uint64_t unit = string_unit(g);
	const size_t nfiles = g->version->has_sources ? cur_backed(c, cur_u32(c), 4, "files") : 0;
	struct span *files = arena_array(arena, nfiles, sizeof *files);

	for (size_t i = 0; i < nfiles && cur_ok(c); i++)
		files[i] = read_string(g, unit);
	g->nnames = cur_backed(c, cur_u32(c), 4, "names");
	g->names = arena_array(arena, g->nnames, sizeof *g->names);
	for (size_t i = 0; i < g->nnames && cur_ok(c); i++) {
		g->names[i] = (struct gcc_name){read_string(g, unit), SPAN("")};
		if (g->version->has_sources)
			read_file_number(g, &g->names[i], files, nfiles);
	}
}

static struct gcc_name
name_at(const struct gcc_reader *g, uint64_t index)
{
	if (index < g->nnames && cur_ok(&g->c))
		return g->names[index];
	cur_error(&g->c, "expected one of the %zu names, found number %" PRIu64, g->nnames, index);
	return (struct gcc_name){SPAN("%"), SPAN("")};
}

static uint64_t
read_offset(struct cursor *c)
{
	const uint32_t offset = cur_u32(c);

	return place_of(offset >> 16, offset & GCC_DISCRIMINATOR_MAX);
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

		if (kind != GCC_CALL_HISTOGRAM)
			cur_error(c, "expected a call target, found a value of kind %" PRIu32,
				  kind);

		const struct span name = name_at(g, cur_u64(c)).name;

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
add_up_totals(struct trees *trees, struct frame *root)
{
	for (struct walk at = walk_from(root); at.frame; walk_step(&at)) {
		struct frame *frame = at.frame;

		for (uint32_t i = 0; !at.leaving && i < frame->nsamples; i++)
			trees_add_count(trees, &frame->total, frame->samples[i].count);
		if (at.leaving && frame->parent)
			trees_add_count(trees, &frame->parent->total, frame->total);
	}
}

/*
 * Each alias of a function repeats its samples under the one name, so only their heads add.
 * Functions of one name from different source files are no aliases, and add in full.
 */
static void
discount_alias(struct gcc_reader *g, struct gcc_name entry)
{
	struct frame *root = g->r.root;
	const uint64_t hash = hash_span(hash_span(0, entry.name), entry.file);
	struct map_probe probe = map_probe(&g->counted, hash);

	for (const struct gcc_name *earlier; (earlier = map_next(&g->counted, &probe));) {
		if (span_equal(earlier->name, entry.name) &&
		    span_equal(earlier->file, entry.file)) {
			*root = (struct frame){.name = root->name, .head = root->head};
			return;
		}
	}
	if (root->total)
		map_insert(&g->counted, hash,
			   arena_copy(&g->r.import->arena, &entry, sizeof entry));
}

static void
read_function(struct gcc_reader *g)
{
	const uint64_t head = cur_u64(&g->c);
	const uint64_t time = g->version->has_sources ? cur_u64(&g->c) : 0;
	const struct gcc_name entry = name_at(g, cur_u32(&g->c));

	if (time)
		emit_source(g, entry.name, (struct field){.tag = TAG_FIRST_SAMPLED, .value = time});
	start_function(&g->r, entry.name);

	struct frame *frame = g->r.root;

	frame->head = head;
	read_lines(g, frame);
	while (frame && cur_ok(&g->c)) {
		if (g->r.unread[frame->depth]-- == 0) {
			frame = frame->parent;
			continue;
		}

		const uint64_t place = read_offset(&g->c);

		if ((frame = push_inlinee(&g->r, frame, place, name_at(g, cur_u32(&g->c)).name)))
			read_lines(g, frame);
	}
	add_up_totals(&g->r.scratch, g->r.root);
	discount_alias(g, entry);
	emit_function(&g->r);
}

static bool
gcc_sniff(struct span head)
{
	return span_starts(head, SPAN(GCC_MAGIC)) && memchr(head.ptr, '\0', MIN(head.len, 12));
}

/*
 * Returns NULL after an error. A .gcda file of coverage counts has the same magic number, and one
 * from GCC 4.7 even has the version *704, but a time stamp and another tag follow.
 */
static const struct gcc_version *
read_header(struct cursor *c)
{
	cur_u32(c);

	const uint32_t word = cur_u32(c), stamp = cur_u32(c);
	struct cursor ahead = *c;
	const uint32_t tag = cur_u32(&ahead);

	if (stamp && tag != GCC_NAMES && tag != GCC_SUMMARY) {
		(void)cur_unsupported(c, "expected an AutoFDO profile, found what looks like a "
					 ".gcda file, which gcov reads");
		return NULL;
	}
	for (size_t i = 0; i < GCC_VERSIONS; i++)
		if (gcc_versions[i].word == word)
			return cur_ok(c) ? &gcc_versions[i] : NULL;
	(void)cur_unsupported(
	    c, "unsupported version of GCC's format: expected 1, 2, 3 or *704, found %#" PRIx32,
	    word);
	return NULL;
}

/* What follows the functions is of no use to any compiler now. */
static bool
gcc_read(struct import *import)
{
	struct gcc_reader g = {.c = import_slurp(import, "header")};

	if (!(g.version = read_header(&g.c)))
		return false;
	import->version = g.version->number;
	sample_reader_init(&g.r, import, (struct type){.kind = KIND_SAMPLE},
			   (const char *const[]){g.version->flag, NULL});
	if (g.version->has_sources)
		skip_summary(&g.c);
	read_names(&g);
	expect_section(&g.c, GCC_FUNCTIONS, "functions");
	for (uint32_t left = cur_u32(&g.c); left && cur_ok(&g.c); left--)
		read_function(&g);
	map_free(&g.counted);
	return sample_reader_finish(&g.r);
}

const struct format format_gcc = {
    .name = "gcc",
    .families = FAMILY_BIT(FAMILY_SAMPLE),
    .is_binary = true,
    .sniff = gcc_sniff,
    .read = gcc_read,
    .write_trees = gcc_write,
    .options = "gcc-version",
};
