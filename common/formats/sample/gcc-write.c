/* GCC's AutoFDO format: the writer. */
#include <inttypes.h>

#include "base/sort.h"
#include "formats/sample/gcc.h"
#include "formats/sample/name-table.h"
#include "samples/summary.h"

/* To GCC the number 0 means no function, so the table starts with the empty name. */
enum { FIRST_NAME = 1 };

/* What the stream's source records say of one name. */
struct function_source {
	struct span name;
	uint32_t file; /* its number, or GCC_NO_FILE */
	uint64_t first_sampled;
};

struct numbered_file {
	struct span path;
	uint32_t number;
};

struct gcc_writer {
	struct sample_writer w;
	const struct gcc_version *version;
	struct name_table table;
	struct buf body; /* of the section in hand */
	uint64_t least_count;
	bool loses_totals, loses_discriminators;

	/* Only for version 3: */
	struct map sources; /* of struct function_source, by name */
	struct map files_by_path;
	ARRAY(struct numbered_file *) files;
	struct arena arena;
};

static const struct gcc_version *
find_version(uint64_t number)
{
	for (size_t i = 0; i < GCC_VERSIONS; i++)
		if (gcc_versions[i].number == number)
			return &gcc_versions[i];
	return NULL;
}

static bool
is_among_inputs(const struct sample_writer *w, const struct gcc_version *version)
{
	return version->flag &&
	       record_has_flag(profile_format(w->profile, FAMILY_SAMPLE), version->flag);
}

/* The version that is asked for, or else the newest among the inputs. NULL after an error. */
static const struct gcc_version *
choose_version(const struct sample_writer *w)
{
	const uint64_t asked = w->options->sample.gcc_version;
	const struct gcc_version *chosen = find_version(like_llvm.writes_gcc_version_704 ? 704 : 2);
	unsigned among_inputs = 0;

	if (asked) {
		if (!(chosen = find_version(asked)))
			error_set(w->error,
				  "--gcc-version: expected 1, 2, 3 or 704, found %" PRIu64, asked);
		return chosen;
	}
	for (size_t i = 0; i < GCC_VERSIONS; i++) {
		if (is_among_inputs(w, &gcc_versions[i])) {
			chosen = &gcc_versions[i];
			among_inputs++;
		}
	}
	if (among_inputs > 1)
		warn("the inputs are in different versions of GCC's format, so the newest, %u, is "
		     "written; prof-fmt --gcc-version chooses another",
		     chosen->number);
	return chosen;
}

static uint32_t
file_number(struct gcc_writer *g, struct span path)
{
	struct numbered_file *file = map_get_text(&g->files_by_path, path);

	if (!file) {
		const struct numbered_file added = {path, (uint32_t)g->files.len};

		file = *ARRAY_PUSH(g->files) = arena_copy(&g->arena, &added, sizeof added);
		map_put_text(&g->files_by_path, file);
	}
	return file->number;
}

/* GCC finds a name in one file only, or in any. A name that has several therefore gets none. */
static void
gather_sources(struct gcc_writer *g)
{
	const struct profile *profile = g->w.profile;
	struct recurring namesakes = {.what = "names with several source files"};

	for (size_t i = 0; i < profile->facts_end; i++) {
		const struct record *record = profile->records.items[i];

		if (record->type.kind != KIND_SOURCE)
			continue;

		const struct field *files = record_field(record, TAG_FILE);
		uint32_t nfiles = 0;

		for (uint32_t j = 0; j < record->nfields; j++)
			nfiles += record->fields[j].tag == TAG_FILE;

		const struct function_source source = {
		    record->key, nfiles == 1 ? file_number(g, files->text) : GCC_NO_FILE,
		    record_value(record, TAG_FIRST_SAMPLED)};

		if (nfiles > 1)
			warn_recurring(&namesakes,
				       "%.*s: functions in %" PRIu32
				       " source files have this name; "
				       "their sum is written for all of them",
				       SPAN_BRIEF(record->key), nfiles);
		map_put_text(&g->sources, arena_copy(&g->arena, &source, sizeof source));
	}
	recurring_finish(&namesakes);
}

static struct function_source
source_of(const struct gcc_writer *g, struct span name)
{
	const struct function_source *source = map_get_text(&g->sources, name);

	return source ? *source : (struct function_source){.file = GCC_NO_FILE};
}

/* Unlike the other sections, the summary has no length after its tag. */
static void
put_summary(struct buf *out, const struct sample_writer *w)
{
	struct summary summary = {0};
	struct summary_entry entries[STANDARD_CUTOFFS];

	summarise(w, &summary);
	summary_entries(&summary, standard_cutoffs, STANDARD_CUTOFFS, entries);
	buf_le32(out, GCC_SUMMARY);
	buf_le64(out, summary.total);
	buf_le64(out, summary.max_count);
	buf_le64(out, summary.max_function_count);
	buf_le64(out, summary.counts);
	buf_le64(out, summary.functions);
	buf_le64(out, STANDARD_CUTOFFS);
	for (const struct summary_entry *e = entries; e < entries + STANDARD_CUTOFFS; e++) {
		buf_le32(out, e->cutoff);
		buf_le64(out, e->min_count);
		buf_le64(out, e->counts);
	}
	summary_free(&summary);
}

static void
finish_section(struct gcc_writer *g, uint32_t tag)
{
	buf_le32(&g->w.out->buf, tag);
	buf_le32(&g->w.out->buf, (uint32_t)(g->body.len / GCC_WORD_BYTES));
	output_write(g->w.out, buf_view(&g->body));
	g->body.len = 0;
}

static void
put_string(struct gcc_writer *g, struct span text)
{
	const size_t unit = g->version->string_unit;
	struct buf *raw = &g->w.scratch;

	raw->len = 0;
	put_terminated(raw, text, g->w.error);
	buf_fill(raw, '\0', (unit - raw->len % unit) % unit);
	buf_le32(&g->body, (uint32_t)(raw->len / unit));
	buf_put(&g->body, buf_view(raw));
}

static void
put_name(struct gcc_writer *g, struct span name)
{
	put_string(g, name);
	if (g->version->has_sources)
		buf_le32(&g->body, source_of(g, name).file);
}

static void
put_names(struct gcc_writer *g)
{
	if (g->version->has_sources) {
		buf_le32(&g->body, (uint32_t)g->files.len);
		for (size_t i = 0; i < g->files.len; i++)
			put_string(g, g->files.items[i]->path);
	}
	buf_le32(&g->body, (uint32_t)g->table.names.len + FIRST_NAME);
	put_name(g, SPAN("%"));
	for (size_t i = 0; i < g->table.names.len; i++)
		put_name(g, g->table.names.items[i]->text);
	finish_section(g, GCC_NAMES);
}

static int
compare_by_line_then_count(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;
	const uint32_t line_a = place_major(a->place), line_b = place_major(b->place);

	return line_a != line_b ? COMPARE(line_a, line_b) : COMPARE(a->count, b->count);
}

typedef ARRAY(struct frame *) frame_list;

static bool
has_no_discriminator(void *others, struct frame *inlinee)
{
	if (place_minor(inlinee->place))
		*ARRAY_PUSH(*(frame_list *)others) = inlinee;
	return !place_minor(inlinee->place);
}

/* Up to release 15, GCC looks for an inlined callee by its line alone, so the copies there add. */
static void
move_inlinees_to_lines(struct trees *trees, struct frame *root)
{
	frame_list moved = {0};

	for (struct walk at = walk_from(root); at.frame; walk_step(&at)) {
		if (at.leaving)
			continue;
		moved.len = 0;
		frame_keep_inlinees(at.frame, has_no_discriminator, &moved);
		for (size_t i = 0; i < moved.len; i++) {
			struct frame *copy = moved.items[i];
			const uint64_t line = place_of(place_major(copy->place), 0);

			frame_add(trees,
				  frame_inlinee(trees, at.frame, line, copy->name, copy->checksum),
				  copy);
		}
		frame_settle(at.frame);
	}
	free(moved.items);
}

static void
put_offset(struct gcc_writer *g, const struct frame *frame, uint64_t place)
{
	check_line(&g->w, frame, place);
	g->loses_discriminators |= place_minor(place) > GCC_DISCRIMINATOR_MAX;
	buf_le32(&g->body, place_major(place) << 16 | (place_minor(place) & GCC_DISCRIMINATOR_MAX));
}

static void
put_line(struct gcc_writer *g, const struct frame *frame, struct sample line)
{
	struct targets from_here = targets_from(frame, TAG_CALL, line.place);
	const struct targets calls = take_calls(&g->w, &from_here, line.place);

	put_offset(g, frame, line.place);
	buf_le32(&g->body, (uint32_t)(calls.end - calls.at));
	buf_le64(&g->body, MAX(line.count, g->least_count));
	for (const struct field *call = calls.at; call < calls.end; call++) {
		buf_le32(&g->body, GCC_CALL_HISTOGRAM);
		buf_le64(&g->body, FIRST_NAME + name_number(&g->w, call->text));
		buf_le64(&g->body, call->value);
	}
}

static void
put_frame(struct gcc_writer *g, struct frame *frame)
{
	uint64_t sum = 0;

	/*
	 * GCC 12 and older drop discriminators as they read, and each entry for a line replaces the
	 * one before. Putting the hottest last gives them the line's true count, which is the
	 * largest, while readers that know discriminators still get every entry.
	 */
	if (g->version->drops_discriminators)
		sort_stable(frame->samples, frame->nsamples, sizeof *frame->samples,
			    compare_by_line_then_count);
	if (frame->parent) {
		put_offset(g, frame->parent, frame->place);
	} else {
		buf_le64(&g->body, frame->head);
		if (g->version->has_sources)
			buf_le64(&g->body, source_of(g, frame->name).first_sampled);
	}
	buf_le32(&g->body, FIRST_NAME + name_number(&g->w, frame->name));
	buf_le32(&g->body, frame->nsamples);
	buf_le32(&g->body, frame->ninlinees);
	for (uint32_t i = 0; i < frame->nsamples; i++) {
		put_line(g, frame, frame->samples[i]);
		sum = saturating_add(sum, frame->samples[i].count);
	}
	for (uint32_t i = 0; i < frame->ninlinees; i++)
		sum = saturating_add(sum, frame->inlinees[i]->total);
	g->loses_totals |= sum != frame->total;
}

static void
put_functions(struct gcc_writer *g)
{
	const struct trees *trees = g->w.trees;

	buf_le32(&g->body, (uint32_t)trees->roots.len);
	for (size_t i = 0; i < trees->roots.len; i++)
		for (struct walk at = walk_from(trees->roots.items[i]); at.frame; walk_step(&at))
			if (!at.leaving)
				put_frame(g, at.frame);
	finish_section(g, GCC_FUNCTIONS);
}

static void
put_file(struct gcc_writer *g)
{
	struct buf *out = &g->w.out->buf;

	for (size_t i = 0; g->version->drops_discriminators && i < g->w.trees->roots.len; i++)
		move_inlinees_to_lines(g->w.trees, g->w.trees->roots.items[i]);
	g->least_count =
	    g->version->drops_discriminators &&
	    record_has_flag(profile_format(g->w.profile, FAMILY_SAMPLE), GCC_NO_ZEROS_FLAG);
	name_table_build(&g->table, &g->w);
	trees_sort_hottest(g->w.trees);
	buf_puts(out, GCC_MAGIC);
	buf_le32(out, g->version->word);
	buf_le32(out, 0);
	if (g->version->has_sources) {
		gather_sources(g);
		put_summary(out, &g->w);
	}
	put_names(g);
	put_functions(g);
	buf_le32(&g->body, 0);
	finish_section(g, GCC_MODULES);
	/* A profile that was made for GCC has no use for its totals. */
	if (g->loses_totals && !is_among_inputs(&g->w, g->version))
		warn("the gcc format will not hold totals; each becomes the sum of its samples");
	if (g->loses_discriminators)
		warn("the gcc format will hold only the low 16 bits of a discriminator");
}

bool
gcc_write(struct profile *profile, struct trees *trees, const struct write_options *options,
	  struct output *out, struct error *error)
{
	struct gcc_writer g = {.w = {.profile = profile,
				     .trees = trees,
				     .options = options,
				     .out = out,
				     .error = error}};

	if ((g.version = choose_version(&g.w)) &&
	    sample_writer_start(&g.w, "gcc", g.version->has_sources ? HOLDS_SOURCES : 0))
		put_file(&g);
	buf_free(&g.body);
	name_table_free(&g.table);
	map_free(&g.sources);
	map_free(&g.files_by_path);
	free(g.files.items);
	arena_free(&g.arena);
	return sample_writer_finish(&g.w);
}
