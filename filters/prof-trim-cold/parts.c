#include "parts.h"

#include <inttypes.h>

#include "base/sort.h"
#include "samples/summary.h"

/* A pseudo count says that a function is not cold. */
static uint64_t
heat_of(const struct record *record)
{
	return record_field(record, TAG_PSEUDO) ? UINT64_MAX : record_heat(record);
}

void
parts_gather(struct parts *parts)
{
	const bool has_trees = profile_has(parts->profile, FAMILY_SAMPLE); /* and then no others */

	for (size_t i = 0; !has_trees && i < parts->profile->records.len; i++) {
		struct record *r = parts->profile->records.items[i];

		if (!record_is_fact(r))
			*ARRAY_PUSH(parts->list) =
			    (struct part){r->name, heat_of(r), .record = r, .kind = r->type.kind};
	}
	for (size_t i = 0; i < parts->trees->roots.len; i++) {
		struct frame *root = parts->trees->roots.items[i];

		*ARRAY_PUSH(parts->list) =
		    (struct part){root->name, root->total, root, .kind = parts->trees->type.kind};
	}
}

/* A sink may change what it is given. */
static void
emit_copy(struct sink sink, const struct record *record, struct arena *scratch)
{
	sink_emit(sink, record_copy(scratch, record));
	arena_reset(scratch);
}

static void
prefetch_line(const struct frame *root)
{
	prefetch_bytes(root->callers.items, root->callers.len * sizeof *root->callers.items);
	prefetch_bytes(root->samples, root->nsamples * sizeof *root->samples);
	prefetch_bytes(root->fields, (size_t)root->nfields * 3 * sizeof *root->fields);
}

void
parts_emit(const struct parts *parts, struct sink sink, struct frame_output *output)
{
	struct tree_writer writer = {.type = parts->trees->type, .sink = sink, .output = output};
	struct arena scratch = {0};

	for (size_t i = 0; i < parts->profile->facts_end; i++)
		if (record_is_fact(parts->profile->records.items[i]))
			emit_copy(sink, parts->profile->records.items[i], &scratch);
	for (size_t i = 0; i < parts->list.len; i++) {
		const struct part *part = &parts->list.items[i];

		if (i + LOOK_AHEAD < parts->list.len && part[LOOK_AHEAD].root)
			prefetch_line(part[LOOK_AHEAD].root);
		if (part->is_dropped)
			continue;
		if (part->root)
			tree_emit(&writer, part->root);
		else
			emit_copy(sink, part->record, &scratch);
	}
	tree_writer_free(&writer);
	arena_free(&scratch);
}

struct function {
	struct span name;
	uint64_t heat;
	bool is_dropped;
};

static int
compare_functions(const void *left, const void *right)
{
	const struct function *a = *(struct function *const *)left;
	const struct function *b = *(struct function *const *)right;

	return a->heat != b->heat ? COMPARE(b->heat, a->heat) : span_compare(a->name, b->name);
}

static bool
competes(const struct part *part, enum family family)
{
	return !part->is_dropped && kind_schemas[part->kind].family == family;
}

void
parts_keep_top(struct parts *parts, enum family family, uint64_t count)
{
	struct part *list = parts->list.items;
	ARRAY(struct function *) functions = {0};
	struct map by_name = {0};

	for (size_t i = 0; i < parts->list.len; i++) {
		if (!competes(&list[i], family))
			continue;

		struct function *f = map_get_text(&by_name, list[i].name);

		if (!f) {
			f = *ARRAY_PUSH(functions) =
			    arena_array(&parts->profile->arena, 1, sizeof *f);
			f->name = list[i].name;
			map_put_text(&by_name, f);
		}
		f->heat = saturating_add(f->heat, list[i].heat);
	}
	sort_stable(functions.items, functions.len, sizeof *functions.items, compare_functions);
	for (size_t i = 0; i < functions.len; i++)
		functions.items[i]->is_dropped = i >= count;
	for (size_t i = 0; i < parts->list.len; i++)
		if (competes(&list[i], family))
			list[i].is_dropped =
			    ((struct function *)map_get_text(&by_name, list[i].name))->is_dropped;
	free(functions.items);
	map_free(&by_name);
}

struct fitting {
	struct parts *parts;
	const struct format *format;
	const struct write_options *options;
	struct error *error;
	ARRAY(struct part *) ranked;
	struct profile trial;
	struct tree_loader loader;
};

static int
compare_parts(const void *left, const void *right)
{
	const struct part *a = *(struct part *const *)left, *b = *(struct part *const *)right;

	if (a->heat != b->heat || !a->root)
		return COMPARE(b->heat, a->heat);
	return compare_contexts(&a->root, &b->root);
}

static void
keep_hottest(struct fitting *f, size_t count)
{
	for (size_t i = 0; i < f->ranked.len; i++)
		f->ranked.items[i]->is_dropped = i >= count;
}

static void
add_to_trial(void *context, struct record *record)
{
	struct fitting *f = context;

	if (!tree_loader_take(&f->loader, record))
		profile_add(&f->trial, record, f->error);
}

/* Only writing the file tells its size, since parts share names and may be compressed. */
static size_t
measure(struct fitting *f, size_t count)
{
	struct output out = {0};
	struct trees trees;

	keep_hottest(f, count);
	profile_init(&f->trial, shapes_or_first(SHAPES_HOTTEST));
	tree_loader_start(&f->loader, &f->trial, &f->trial.names);
	parts_emit(f->parts, (struct sink){add_to_trial, f}, NULL);
	tree_loader_finish(&f->loader, &f->trial, &trees);
	format_write(f->format, &f->trial, &trees, f->options, &out, f->error);
	trees_free(&trees);
	profile_free(&f->trial);

	const size_t size = out.buf.len;

	output_discard(&out);
	return size;
}

bool
parts_fit(struct parts *parts, uint64_t size, const struct format *format,
	  const struct write_options *options, struct error *error)
{
	struct fitting f = {.parts = parts, .format = format, .options = options, .error = error};
	size_t fitting = 0, too_many, smallest_excess = 0;

	for (size_t i = 0; i < parts->list.len; i++)
		if (!parts->list.items[i].is_dropped)
			*ARRAY_PUSH(f.ranked) = &parts->list.items[i];
	sort_stable(f.ranked.items, f.ranked.len, sizeof *f.ranked.items, compare_parts);
	too_many = f.ranked.len + 1;
	for (size_t count = f.ranked.len; count < too_many && !failed(error);) {
		const size_t needed = measure(&f, count);

		if (needed <= size) {
			fitting = count;
		} else {
			too_many = count;
			smallest_excess = needed;
		}
		count = fitting + MAX(1, (too_many - fitting) / 2);
	}
	if (fitting == 0 && smallest_excess)
		(void)fail_as(error, PROBLEM_SIZE_LIMIT,
			      "too much profile data: expected %" PRIu64
			      " bytes at most, but the smallest file has %zu",
			      size, smallest_excess);
	keep_hottest(&f, fitting);
	free(f.ranked.items);
	return !failed(error);
}
