/* LLVM's extensible binary format for sample profiles: the writer. */
#include "base/cpu.h"
#include "base/sort.h"
#include "codec/deflate.h"
#include "formats/sample/binary-write.h"
#include "formats/sample/binary.h"
#include "formats/sample/flags.h"
#include "formats/sample/sections.h"
#include "formats/shared/releases.h"
#include "stream/name.h"
#include "stream/path.h"

enum { FRAME_WORDS = 3, FRAME_BYTES = 4 * FRAME_WORDS };

struct function {
	struct span frames; /* see list_frames */
	struct frame *root;
	uint64_t total;
	size_t number, offset;
	struct span encoded; /* its part of the section being written */
	bool is_flat;
};

/* The sections in the order of their table. A file has CONTEXTS, or the two that are FLAT. */
enum part {
	SUMMARY,
	NAMES,
	CONTEXTS,
	OFFSETS,
	FUNCTIONS,
	FLAT_OFFSETS,
	FLAT_FUNCTIONS,
	SYMBOLS,
	METADATA,
	PARTS
};

struct ext_writer {
	struct sample_writer w;
	struct name_table table;
	struct arena arena;
	/* They are encoded in this order, that of memory, and then copied in the file's. */
	struct function *functions;
	struct output encoded;
	struct function **listed; /* by name, or by context */
	struct keyed *hottest;	  /* the same functions, by falling total */
	size_t count;
	bool is_context, is_split;
	struct section sections[PARTS]; /* the type is 0 in those that are absent */
	struct buf contents[PARTS];
};

static struct buf *
start_section(struct ext_writer *x, enum part part, enum section_type type, uint64_t flags)
{
	x->sections[part] = (struct section){.type = type, .flags = flags};
	return &x->contents[part];
}

static void
store_word(char *to, uint32_t word)
{
	store_le32(to, swap32(word));
}

/*
 * Each frame of a context, from the outermost in, becomes three words: the number of its name, a
 * line and a discriminator. They are big-endian, so that contexts sort by their bytes.
 */
static void
list_frames(struct ext_writer *x, struct function *f)
{
	const struct callers callers = f->root->callers;
	char *to = arena_array(&x->arena, callers.len + 1, FRAME_BYTES);

	f->frames = (struct span){to, (callers.len + 1) * FRAME_BYTES};
	for (size_t i = callers.len; i--; to += FRAME_BYTES) {
		store_word(to, x->table.numbers[callers.items[i].name->index]);
		store_word(to + 4, place_major(callers.items[i].place));
		store_word(to + 8, place_minor(callers.items[i].place));
	}
	f->number = name_number(&x->w, f->root->name);
	store_word(to, name_number(&x->w, f->root->name));
}

static void
list_functions(struct ext_writer *x)
{
	name_table_build(&x->table, &x->w);
	x->count = x->w.trees->roots.len;
	x->functions = arena_array(&x->arena, x->count, sizeof *x->functions);
	x->listed = arena_array(&x->arena, x->count, sizeof *x->listed);
	for (size_t i = 0; i < x->count; i++) {
		struct frame *root = x->w.trees->roots.items[i];

		x->functions[i] = (struct function){
		    .root = root, .total = root->total, .is_flat = x->is_split && !root->ninlinees};
		x->listed[i] = &x->functions[i];
		trees_look_ahead(x->w.trees, i);
		list_frames(x, &x->functions[i]);
	}
}

/* The compiler loads a context's callees from those that are listed after it. */
static void
order_functions(struct ext_writer *x)
{
	sort_by_text((void **)x->listed, x->count);
	x->hottest = arena_array(&x->arena, x->count, sizeof *x->hottest);
	for (size_t i = 0; i < x->count; i++) {
		if (x->is_context)
			x->listed[i]->number = i;
		x->hottest[i] = (struct keyed){~x->listed[i]->total, x->listed[i]};
	}
	sort_keyed(x->hottest, x->count);
}

static void
write_summary(struct ext_writer *x)
{
	const uint64_t flags = summary_flags(x->w.trees->type) |
			       (x->w.options->sample.partial ? SUMMARY_PARTIAL : 0) |
			       (x->w.features & HOLDS_TYPES ? SUMMARY_TYPES : 0);

	put_summary(start_section(x, SUMMARY, SECTION_SUMMARY, flags), &x->w);
}

static void
write_names(struct ext_writer *x)
{
	const struct write_options *o = x->w.options;
	struct pooled_name *const *names = x->table.names.items;
	bool is_md5 = wants_flag(&x->w, o->sample.md5, FLAG_MD5);
	bool is_uniq = wants_flag(&x->w, false, FLAG_UNIQ_SUFFIX);
	size_t hashed = 0;

	for (size_t i = 0; i < x->table.names.len; i++) {
		hashed += name_is_hashed(names[i]->text);
		is_uniq = is_uniq || span_find(names[i]->text, SPAN(".__uniq.")) != SPAN_ABSENT;
	}
	if (!is_md5 && hashed && hashed < x->table.names.len)
		warn("%zu of %zu names are known only by their MD5, so all are written that way; "
		     "see prof-remap --names",
		     hashed, x->table.names.len);
	is_md5 = is_md5 || hashed;
	if (is_md5 && like_llvm.writes_only_asked_parts)
		is_uniq = false;

	struct buf *out =
	    start_section(x, NAMES, SECTION_NAMES,
			  (is_md5 ? NAMES_MD5 | NAMES_FIXED : 0) | (is_uniq ? NAMES_UNIQ : 0));

	if (!is_md5) {
		put_names(out, &x->table, x->w.error);
		return;
	}
	buf_uleb(out, x->table.names.len);
	for (size_t i = 0; i < x->table.names.len; i++)
		buf_le64(out, name_id(names[i]->text));
}

static void
write_contexts(struct ext_writer *x)
{
	struct buf *out = start_section(x, CONTEXTS, SECTION_CONTEXTS, 0);
	const size_t count = x->is_context ? x->count : 0;

	buf_uleb(out, count);
	for (size_t i = 0; i < count; i++) {
		const struct span frames = x->listed[i]->frames;

		if (i + FAR_AHEAD < count) {
			PREFETCH(x->listed[i + FAR_AHEAD]);
			prefetch_bytes(x->listed[i + LOOK_AHEAD]->frames.ptr, CACHE_LINE);
		}
		buf_uleb(out, frames.len / FRAME_BYTES);
		for (size_t at = 0; at < frames.len; at += 4)
			buf_uleb(out, load32(span_bytes(frames) + at, true));
	}
}

static void
encode_function(struct buf *out, struct sample_writer *w, size_t index, void *context)
{
	struct function *f = &((struct ext_writer *)context)->functions[index];
	const size_t start = out->len;

	put_tree(out, w, f->root, f->number);
	f->encoded.len = out->len - start;
}

/* Gives each function its part of a section. The encoder sets the part's length. */
static bool
encode_all(struct ext_writer *x, root_encoder *encode)
{
	x->encoded.buf.len = 0;
	encode_roots(&x->w, &x->encoded, encode, x);
	for (size_t i = 0, at = 0; i < x->count && !failed(x->w.error); i++) {
		x->functions[i].encoded.ptr = x->encoded.buf.data + at;
		at += x->functions[i].encoded.len;
	}
	return !failed(x->w.error);
}

static void
write_functions(struct ext_writer *x, bool flat)
{
	const uint64_t flags = flat ? SECTION_FLAT : 0;
	struct buf *out =
	    start_section(x, flat ? FLAT_FUNCTIONS : FUNCTIONS, SECTION_FUNCTIONS, flags);
	size_t count = 0;

	for (size_t i = 0; i < x->count; i++) {
		struct function *f = x->hottest[i].item;

		if (f->is_flat != flat)
			continue;
		f->offset = out->len;
		buf_put(out, f->encoded);
		count++;
	}
	out = start_section(x, flat ? FLAT_OFFSETS : OFFSETS, SECTION_OFFSETS,
			    flags | (x->is_context ? OFFSETS_ORDERED : 0));
	buf_uleb(out, count);
	for (size_t i = 0; i < x->count; i++) {
		if (x->listed[i]->is_flat != flat)
			continue;
		buf_uleb(out, x->listed[i]->number);
		buf_uleb(out, x->listed[i]->offset);
	}
}

static void
write_symbols(struct ext_writer *x)
{
	struct buf *out = start_section(x, SYMBOLS, SECTION_SYMBOLS, 0);
	size_t hashed = 0;

	for (size_t i = 0; i < x->w.symbols.len; i++) {
		if (name_is_hashed(x->w.symbols.items[i]))
			hashed++;
		else
			put_terminated(out, x->w.symbols.items[i], x->w.error);
	}
	if (hashed)
		warn("%zu symbols are known only by their MD5, and are left out of the list",
		     hashed);
}

static bool
inlinees_have_metadata(const struct ext_writer *x)
{
	for (size_t i = 0; i < x->count; i++)
		for (struct walk at = walk_from(x->functions[i].root); at.frame; walk_step(&at))
			if (at.frame->parent && (at.frame->checksum || at.frame->attributes))
				return true;
	return false;
}

static uint64_t
metadata_flags(const struct ext_writer *x)
{
	const unsigned suffixes = x->w.trees->type.suffixes;
	const bool attributes = x->is_context || suffixes & SUFFIX_PREINLINED ||
				(!like_llvm.writes_only_asked_parts &&
				 x->w.features & HOLDS_METADATA && x->w.trees->has_attributes);

	return (suffixes & SUFFIX_PROBE ? METADATA_PROBE : 0) |
	       (attributes ? METADATA_ATTRIBUTES : 0);
}

static void
encode_metadata(struct buf *out, struct sample_writer *w, size_t index, void *context)
{
	const struct ext_writer *x = context;
	const uint64_t flags = x->sections[METADATA].flags;
	struct function *f = &x->functions[index];
	const size_t start = out->len;

	buf_uleb(out, f->number);
	for (struct walk at = walk_from(f->root); at.frame; walk_step(&at)) {
		if (at.leaving)
			continue;
		if (at.frame != f->root) {
			put_place(out, at.frame->place);
			buf_uleb(out, name_number(w, at.frame->name));
		}
		if (flags & METADATA_PROBE)
			buf_uleb(out, at.frame->checksum);
		if (flags & METADATA_ATTRIBUTES)
			buf_uleb(out, at.frame->attributes);
		if (x->is_context)
			break;
		buf_uleb(out, at.frame->ninlinees);
	}
	f->encoded.len = out->len - start;
}

static void
write_metadata(struct ext_writer *x)
{
	const uint64_t flags = metadata_flags(x), llvm = x->w.options->llvm;
	struct buf *out = start_section(x, METADATA, SECTION_METADATA, flags);

	if (flags && llvm && !llvm_has(llvm, LLVM_SAMPLE_METADATA))
		error_set(x->w.error, "contexts, probes and attributes in extbinary need LLVM %u",
			  llvm_first_with(LLVM_SAMPLE_METADATA));
	if (x->is_context && x->w.features & HOLDS_METADATA && inlinees_have_metadata(x))
		warn("the extbinary format will not hold the checksums or attributes of frames "
		     "that are inlined into contexts; text can");
	if (!(flags & METADATA_ATTRIBUTES) && x->w.features & HOLDS_METADATA &&
	    x->w.trees->has_attributes)
		warn("the extbinary format, as LLVM writes it, will not hold the attributes of a "
		     "profile without contexts or the preinlined flag");
	if (flags && encode_all(x, encode_metadata))
		for (size_t i = 0; i < x->count; i++)
			buf_put(out, x->listed[i]->encoded);
}

static void
compress(struct buf *contents, struct buf *scratch)
{
	if (contents->len == 0)
		return;

	const size_t size = contents->len;

	scratch->len = 0;
	zlib_deflate(scratch, buf_view(contents));
	contents->len = 0;
	buf_uleb(contents, size);
	buf_uleb(contents, scratch->len);
	buf_put(contents, buf_view(scratch));
}

static void
put_table(struct buf *out, const struct section *sections)
{
	for (const struct section *s = sections; s < sections + PARTS; s++) {
		if (!s->type)
			continue;
		buf_le64(out, s->type);
		buf_le64(out, s->flags);
		buf_le64(out, s->offset);
		buf_le64(out, s->size);
	}
}

/* The contents go in LLVM's order, in which offsets follow what they point to. */
static void
assemble(struct ext_writer *x)
{
	static const enum part orders[2][PARTS - 1] = {
	    {SUMMARY, NAMES, CONTEXTS, FUNCTIONS, SYMBOLS, OFFSETS, METADATA},
	    {SUMMARY, NAMES, FUNCTIONS, OFFSETS, FLAT_FUNCTIONS, FLAT_OFFSETS, SYMBOLS, METADATA}};
	const enum part *order = orders[x->is_split];
	const size_t count = x->is_split ? 8 : 7;
	const bool compresses = wants_flag(&x->w, x->w.options->sample.compress, FLAG_COMPRESSED);
	struct buf *out = &x->w.out->buf;
	const size_t start = out->len;

	put_version(out, MAGIC_EXTBINARY,
		    MAX(x->w.options->sample.extbinary_version, SAMPLE_VERSION));
	buf_le64(out, count);
	for (size_t i = 0, offset = out->len - start + count * SECTION_ENTRY_BYTES; i < count;
	     i++) {
		struct section *s = &x->sections[order[i]];

		if (compresses) {
			compress(&x->contents[order[i]], &x->w.scratch);
			s->flags |= SECTION_COMPRESSED;
		}
		s->offset = offset;
		s->size = x->contents[order[i]].len;
		offset += x->contents[order[i]].len;
	}
	put_table(out, x->sections);
	for (size_t i = 0; i < count; i++)
		output_write(x->w.out, buf_view(&x->contents[order[i]]));
}

/* The summary and the tables do not depend on each other, and take about as long. */
static void
prepare(void *context, unsigned task)
{
	struct ext_writer *x = context;

	if (task == 0) {
		write_summary(x);
	} else {
		list_functions(x);
		order_functions(x);
		write_names(x);
	}
}

static void
write_sections(struct ext_writer *x)
{
	x->is_context = x->w.trees->type.kind == KIND_CONTEXT;
	x->is_split = wants_flag(&x->w, x->w.options->sample.split, FLAG_SPLIT);
	if (x->is_split && x->is_context)
		warn("the split layout has no room for contexts, and is not used");
	x->is_split = x->is_split && !x->is_context;
	run_on_threads(2, prepare, x);
	if (!encode_all(x, encode_function))
		return;
	write_functions(x, false);
	if (x->is_split)
		write_functions(x, true);
	else
		write_contexts(x);
	write_symbols(x);
	write_metadata(x);
}

bool
extbinary_write(struct profile *profile, struct trees *trees, const struct write_options *options,
		struct output *out, struct error *error)
{
	struct ext_writer x = {.w = {.profile = profile,
				     .trees = trees,
				     .options = options,
				     .out = out,
				     .error = error}};
	const bool holds_types =
	    (options->sample.vtable_types || !like_llvm.writes_only_asked_parts) &&
	    (options->llvm == 0 || llvm_has(options->llvm, LLVM_SAMPLE_VTABLES));

	if (sample_writer_start(&x.w, "extbinary",
				HOLDS_ALL & ~HOLDS_INLINEE_HEADS & ~HOLDS_SOURCES &
				    ~(holds_types ? 0 : HOLDS_TYPES)))
		write_sections(&x);
	if (!failed(error))
		assemble(&x);
	for (size_t i = 0; i < PARTS; i++)
		buf_free(&x.contents[i]);
	buf_free(&x.encoded.buf);
	name_table_free(&x.table);
	arena_free(&x.arena);
	return sample_writer_finish(&x.w);
}
