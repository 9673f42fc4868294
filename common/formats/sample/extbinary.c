/* LLVM's extensible binary format for sample profiles: the reader. */
#include <inttypes.h>

#include "codec/inflate.h"
#include "formats/sample/extbinary.h"
#include "formats/sample/flags.h"
#include "formats/sample/sections.h"
#include "stream/name.h"
#include "stream/path.h"

static void
check_extent(struct ext_reader *x, struct section *s, uint64_t *claimed)
{
	const size_t len = x->file.len;

	if (s->offset > len || s->size > len - s->offset) {
		error_expect(x->import->error, PROBLEM_CUT);
		error_set(x->import->error,
			  "%s: the file is cut: expected %" PRIu64 " bytes at offset %" PRIu64
			  ", found %zu in all",
			  section_name(s->type), s->size, s->offset, len);
		import_salvage(x->import);
		s->offset = MIN(s->offset, len);
		s->size = len - s->offset;
	}
	if ((*claimed += s->size) > len)
		cur_error(&x->file, "the sections overlap");
}

static void
read_table(struct ext_reader *x)
{
	struct cursor *c = &x->file;
	uint64_t claimed = 0;

	c->section = "section table";
	x->nsections = cur_backed(c, cur_u64(c), SECTION_ENTRY_BYTES, "sections");
	x->sections = arena_array(&x->import->arena, x->nsections, sizeof *x->sections);
	for (struct section *s = x->sections; s < x->sections + x->nsections && cur_ok(c); s++) {
		s->type = cur_u64(c);
		s->flags = cur_u64(c);
		s->offset = cur_u64(c);
		s->size = cur_u64(c);
		check_extent(x, s, &claimed);
		x->is_split |= (s->flags & SECTION_FLAT) != 0;
		if (s->type >= COUNT_OF(x->sole) || s->type == SECTION_OFFSETS)
			continue;
		if (x->sole[s->type].type)
			cur_error(c, "expected one %s, found another", section_name(s->type));
		x->sole[s->type] = *s;
	}
}

static void
start_records(struct ext_reader *x)
{
	const uint64_t summary = x->sole[SECTION_SUMMARY].flags;
	const uint64_t names = x->sole[SECTION_NAMES].flags;
	struct type type = type_of_summary(summary);
	const char *flags[5], **flag = flags;

	if (x->sole[SECTION_METADATA].flags & METADATA_PROBE)
		type.suffixes |= SUFFIX_PROBE;
	if (names & SECTION_COMPRESSED)
		*flag++ = FLAG_COMPRESSED;
	if (names & (NAMES_MD5 | NAMES_FIXED))
		*flag++ = FLAG_MD5;
	if (x->is_split)
		*flag++ = FLAG_SPLIT;
	if (names & NAMES_UNIQ)
		*flag++ = FLAG_UNIQ_SUFFIX;
	*flag = NULL;
	x->b.has_types = summary & SUMMARY_TYPES;
	sample_reader_init(&x->b.r, x->import, type, flags);
	for (size_t i = 0; i < x->nsections && cur_ok(&x->file); i++)
		note_section(x->import, &x->sections[i]);
}

/* A cursor over its contents, inflated if need be. */
static struct cursor
open_section(struct ext_reader *x, const struct section *s)
{
	const char *name = section_name(s->type);
	struct buf plain = {0};

	cur_seek(&x->file, s->offset);

	struct cursor c = cur_section(&x->file, s->size, name);

	if (!(s->flags & SECTION_COMPRESSED) || !cur_more(&c))
		return c;

	const uint64_t size = cur_uleb(&c);
	const struct span packed = cur_span(&c, cur_uleb(&c));

	if (cur_ok(&c) && !zlib_inflate(&plain, packed, size, c.error))
		error_prefix(c.error, "%s at offset %" PRIu64, name, s->offset);
	*ARRAY_PUSH(x->inflated) = plain;
	return cur_over(buf_view(&plain), name, c.error);
}

static void
read_name_table(struct ext_reader *x, struct cursor *c, uint64_t flags)
{
	uint64_t count = cur_uleb(c);

	if (flags & NAMES_THREE_PARTS) {
		count = saturating_add(count, cur_uleb(c));
		count = saturating_add(count, cur_uleb(c));
	}
	read_names(&x->b, c, count,
		   flags & NAMES_FIXED ? NAMES_MD5_FIXED
		   : flags & NAMES_MD5 ? NAMES_MD5_LEB
				       : NAMES_TEXT);
	x->nfunctions = x->b.nnames;
}

static void
index_contexts(struct ext_reader *x, struct cursor *c)
{
	x->contexts = *c;
	x->nfunctions = cur_backed(c, cur_uleb(c), 4, "contexts");
	x->context_at = arena_array(&x->import->arena, x->nfunctions, sizeof *x->context_at);
	for (size_t i = 0; i < x->nfunctions && cur_ok(c); i++) {
		x->context_at[i] = c->pos;

		size_t frames = cur_backed(c, cur_uleb(c), 3, "frames");

		if (frames == 0)
			cur_error(c, "expected a context, found no frames");
		for (; frames; frames--) {
			read_index(c, x->b.nnames, "names");
			read_place(c);
		}
	}
}

/* Reads a frame's checksum and attributes, and returns how many of its inlinees follow. */
static size_t
read_frame_metadata(const struct ext_reader *x, struct cursor *c, struct frame *frame)
{
	const uint64_t flags = x->sole[SECTION_METADATA].flags;
	/* LLVM 13 had neither a table of contexts nor metadata for inlinees. */
	const bool is_nested =
	    x->b.r.type.kind != KIND_CONTEXT && (x->sole[SECTION_CONTEXTS].type || x->is_split);

	if (flags & METADATA_PROBE)
		frame->checksum = cur_uleb(c);

	const uint64_t attributes = flags & METADATA_ATTRIBUTES ? cur_uleb(c) : 0;

	if (attributes > UINT32_MAX)
		cur_error(c, "expected attributes of 32 bits, found %" PRIu64, attributes);
	frame->attributes |= (uint32_t)attributes;
	return is_nested ? cur_backed(c, cur_uleb(c), 4, "inlinees") : 0;
}

static void
index_metadata(struct ext_reader *x, struct cursor *c)
{
	struct frame ignored = {0};

	x->metadata = *c;
	x->metadata_at = arena_array(&x->import->arena, x->nfunctions + 1, sizeof *x->metadata_at);
	while (cur_more(c)) {
		const size_t function = read_index(c, x->nfunctions, "functions");

		x->metadata_at[function] = c->pos;
		for (uint64_t left = read_frame_metadata(x, c, &ignored); left && cur_ok(c);
		     left--) {
			read_place(c);
			read_name(&x->b, c);
			left += read_frame_metadata(x, c, &ignored);
		}
		if (!cur_ok(c) && import_salvage(x->import)) {
			x->metadata_at[function] = 0;
			return;
		}
	}
}

static void
apply_metadata(struct ext_reader *x, size_t at)
{
	struct sample_reader *r = &x->b.r;
	struct cursor *c = &x->metadata;
	struct frame *frame = r->root;

	cur_seek(c, at);
	r->unread[frame->depth] = read_frame_metadata(x, c, frame);
	while (frame && cur_ok(c)) {
		if (r->unread[frame->depth]-- == 0) {
			frame = frame->parent;
			continue;
		}

		const uint64_t place = read_place(c);

		if ((frame = push_inlinee(r, frame, place, read_name(&x->b, c))))
			r->unread[frame->depth] = read_frame_metadata(x, c, frame);
	}
}

static void
start_numbered_context(struct ext_reader *x, size_t at)
{
	struct cursor *c = &x->contexts;

	cur_seek(c, at);

	const size_t count = (size_t)cur_uleb(c) - 1;
	struct caller *callers = arena_alloc(&x->b.r.scratch.arena, count * sizeof *callers);

	/* The file lists the outermost first. */
	for (size_t i = count; i--;) {
		callers[i].name = pooled_name_of(read_name(&x->b, c));
		callers[i].place = read_place(c);
	}
	start_context(&x->b.r, read_name(&x->b, c), (struct callers){callers, count});
}

static void
start_indexed(struct ext_reader *x, size_t function)
{
	struct sample_reader *r = &x->b.r;
	struct buf raw = {0};

	if (x->context_at) {
		start_numbered_context(x, x->context_at[function]);
	} else if (r->type.kind == KIND_CONTEXT) { /* LLVM 13 spelled them out */
		start_function_from_text(
		    r, arena_span(&r->scratch.arena, name_raw(&raw, x->b.names[function])));
		buf_free(&raw);
	} else {
		start_function(r, x->b.names[function]);
	}
}

bool
ext_decode_function(struct ext_reader *x, struct cursor *c)
{
	const uint64_t head = cur_uleb(c);
	const size_t function = read_index(c, x->nfunctions, "functions");

	if (!cur_ok(c))
		return false;
	start_indexed(x, function);
	if (!cur_ok(c))
		return false;
	x->b.r.root->head = head;
	read_tree(&x->b, c);
	if (x->metadata_at && x->metadata_at[function])
		apply_metadata(x, x->metadata_at[function]);
	return cur_ok(c);
}

static bool
read_function(struct ext_reader *x, struct cursor *c)
{
	ext_decode_function(x, c);
	emit_function(&x->b.r);
	return cur_ok(c);
}

/* Reads the functions that the table of offsets has after a damaged one, each up to the next. */
static void
salvage_functions(struct ext_reader *x, const struct section *offsets, struct cursor functions,
		  size_t damaged)
{
	struct cursor c = open_section(x, offsets);
	function_ranges ranges = offsets_read(&c, functions.len);

	for (size_t i = 0; i < ranges.len && cur_ok(&c); i++) {
		functions.pos = ranges.items[i].start;
		functions.len = ranges.items[i].end;
		if (functions.pos > damaged && !read_function(x, &functions))
			import_salvage(x->import);
	}
	free(ranges.items);
}

/* Reads, in the file's order, the functions that are not among those done. */
static void
read_functions(struct ext_reader *x, const struct section *offsets, struct cursor *c,
	       function_ranges done)
{
	size_t next = 0;

	while (cur_more(c)) {
		const size_t start = c->pos;

		if (next < done.len && done.items[next].start == start) {
			c->pos = done.items[next++].end;
		} else if (!read_function(x, c) && offsets && offsets->size &&
			   import_salvage(x->import)) {
			salvage_functions(x, offsets, *c, start);
			return;
		}
	}
	if (next < done.len)
		cur_error(c, "the table of offsets points into the middle of a function");
}

/* Returns the ranges of the functions by number. They cover the section, or there are none. */
static function_ranges
find_functions(struct ext_reader *x, const struct section *offsets, size_t size)
{
	struct error ignored = {0};

	x->file.error = &ignored;

	struct cursor table = open_section(x, offsets);
	function_ranges ranges = offsets_read(&table, size);

	x->file.error = x->import->error;
	if (ranges.len && ranges.items[0].start != 0)
		ranges.len = 0;
	sort_ranges(&ranges, true);
	return ranges;
}

/*
 * Files list their functions by heat, which differs from file to file. By number they come in the
 * same order each time, which makes summing many files faster. Reads so for as long as the table of
 * offsets proves right, and returns the ranges that are done, in the file's order.
 */
static function_ranges
read_by_number(struct ext_reader *x, const struct section *offsets, const struct cursor *c)
{
	const struct read_options *options = x->import->options;
	/* Decoding those would add names to the pool, which the threads share. */
	const bool has_spelled_contexts = x->b.r.type.kind == KIND_CONTEXT && !x->context_at;

	if (!offsets || !cur_more(c) || !options->is_one_of_many || options->each ||
	    options->salvage || has_spelled_contexts)
		return (function_ranges){0};

	function_ranges ranges = find_functions(x, offsets, c->len);
	const size_t count = ranges.len;

	ranges.len = ext_read_ranges(x, *c, ranges);
	if (count && ranges.len == count) {
		ranges.items[0] = (struct function_range){.end = c->len};
		ranges.len = 1;
	}
	sort_ranges(&ranges, false);
	return ranges;
}

static void
read_function_sections(struct ext_reader *x)
{
	const struct section *offsets = NULL;

	for (const struct section *s = x->sections; s < x->sections + x->nsections; s++) {
		if (s->type == SECTION_OFFSETS)
			offsets = s->flags & OFFSETS_PARALLEL ? NULL : s;
		if (s->type != SECTION_FUNCTIONS)
			continue;

		struct cursor c = open_section(x, s);
		const function_ranges done = read_by_number(x, offsets, &c);

		read_functions(x, offsets, &c, done);
		free(done.items);
		if (offsets && x->import->options->verify) {
			struct cursor table = open_section(x, offsets);

			offsets_check(&table, x->nfunctions, c);
		}
		offsets = NULL;
	}
}

static void
read_symbols(struct ext_reader *x, struct cursor *c, uint64_t flags)
{
	const uint64_t most = x->import->options->sample.max_symbols;
	struct arena *arena = &x->b.r.scratch.arena;

	for (uint64_t count = 0; cur_more(c) && (!most || count < most); count++) {
		struct record symbol = fact_record(KIND_SYMBOL, SPAN(""));

		if (flags & SYMBOLS_MD5)
			symbol.key = name_of_id(arena, cur_u64(c));
		else
			name_import(arena, cur_string(c), &symbol.key, c->error);
		if (cur_ok(c))
			import_emit(x->import, &symbol);
		arena_reset(arena);
	}
}

/* Whether the file has something in that section. */
static bool
open_sole(struct ext_reader *x, enum section_type type, struct cursor *c)
{
	*c = open_section(x, &x->sole[type]);
	return cur_more(c);
}

static void
expect_end(const struct cursor *c)
{
	if (cur_more(c))
		cur_error(c, "expected the end of the section, found %zu more bytes", cur_left(c));
}

static void
read_sections(struct ext_reader *x)
{
	struct cursor c;

	if (open_sole(x, SECTION_SUMMARY, &c))
		read_summary(&x->b, &c);
	expect_end(&c);
	if (open_sole(x, SECTION_NAMES, &c))
		read_name_table(x, &c, x->sole[SECTION_NAMES].flags);
	expect_end(&c);
	if (x->b.r.type.kind == KIND_CONTEXT && open_sole(x, SECTION_CONTEXTS, &c))
		index_contexts(x, &c);
	expect_end(&c);
	if (open_sole(x, SECTION_METADATA, &c))
		index_metadata(x, &c);
	read_function_sections(x);
	if (!x->import->options->sample.no_symbols && open_sole(x, SECTION_SYMBOLS, &c))
		read_symbols(x, &c, x->sole[SECTION_SYMBOLS].flags);
}

static bool
extbinary_sniff(struct span head)
{
	return sample_magic(head) == MAGIC_EXTBINARY;
}

static bool
extbinary_read(struct import *import)
{
	struct ext_reader x = {.import = import, .file = import_slurp(import, "header")};

	read_version(import, &x.file, SAMPLE_VERSION + 1);
	read_table(&x);
	start_records(&x);
	read_sections(&x);

	const bool ok = binary_reader_finish(&x.b);

	for (size_t i = 0; i < x.inflated.len; i++)
		buf_free(&x.inflated.items[i]);
	free(x.inflated.items);
	return ok;
}

const struct format format_extbinary = {
    .name = "extbinary",
    .aliases = "auto",
    .families = FAMILY_BIT(FAMILY_SAMPLE),
    .is_binary = true,
    .sniff = extbinary_sniff,
    .read = extbinary_read,
    .write_trees = extbinary_write,
    .options = "llvm compress md5 split mark-partial vtable-types symbols context-summary "
	       "extbinary-version",
};
