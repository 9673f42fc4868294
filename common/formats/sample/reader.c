#include "formats/sample/reader.h"

#include <inttypes.h>

#include "base/diag.h"
#include "stream/name.h"
#include "stream/path.h"

const char *const fs_pass_words[] = {"last", "base", "1", "2", "3", NULL};

/* The bits of a discriminator that are set by the end of each of those passes. */
static const unsigned fs_pass_bits[] = {32, 8, 14, 20, 26};

static void
emit_as_records(void *writer, struct type type, struct frame *root)
{
	((struct tree_writer *)writer)->type = type;
	tree_emit(writer, root);
}

void
sample_reader_init(struct sample_reader *r, struct import *import, struct type type,
		   const char *const *flags)
{
	const int pass = type.suffixes & SUFFIX_FS ? import->options->sample.fs_pass : 0;

	*r = (struct sample_reader){
	    .import = import,
	    .type = type,
	    .scratch.one_shape = true,
	    .sink = import->trees,
	    .own_writer.sink = import->sink,
	    .place_mask = place_of(UINT32_MAX, UINT32_MAX >> (32 - fs_pass_bits[pass]))};
	if (!r->sink.take)
		r->sink = (struct tree_sink){&r->own_names, emit_as_records, &r->own_writer};
	if (!failed(import->error))
		import_format(import, type, 0, flags);
}

bool
sample_reader_finish(struct sample_reader *r)
{
	if (r->scratch.saturated)
		warn("%s: counter overflow: some totals stay at their maximum",
		     r->import->source->name);
	name_pool_free(&r->own_names);
	trees_free(&r->scratch);
	tree_writer_free(&r->own_writer);
	return !failed(r->import->error);
}

struct type
sample_type_by_options(const struct import *import)
{
	return (struct type){KIND_SAMPLE, import->options->sample.is_fs ? SUFFIX_FS : 0};
}

static bool
too_deep(const struct sample_reader *r)
{
	return fail(r->import->error, "%.*s: frames are nested deeper than the limit of %" PRIu32,
		    SPAN_BRIEF(r->root->name), LIMIT_NESTING);
}

void
start_function(struct sample_reader *r, struct span name)
{
	r->root = frame_new(&r->scratch, name, 0);
}

bool
start_context(struct sample_reader *r, struct span name, struct callers callers)
{
	start_function(r, name);
	if (callers.len > LIMIT_NESTING)
		return too_deep(r);
	r->root->callers = callers;
	r->root->depth = (uint32_t)callers.len;
	return true;
}

/*
 * A decimal number above 2^32 is taken for an MD5, and a smaller one for a name. Only one MD5 in
 * 2^32 is that small.
 */
bool
name_from_text(struct sample_reader *r, struct span raw, struct span *name)
{
	uint64_t id;

	if (raw.len && raw.ptr[0] != '0' && is_digit(raw.ptr[0]) && parse_decimal(raw, &id) &&
	    id > UINT32_MAX) {
		*name = name_of_id(&r->scratch.arena, id);
	} else if (!name_import(&r->scratch.arena, raw, name, r->import->error)) {
		return false;
	}
	*name = keep_name(r, *name);
	return true;
}

/* Takes what follows the last " @ ", or all that is left; *more says whether there was one. */
static struct span
cut_last_frame(struct span *frames, bool *more)
{
	const struct span all = *frames;

	for (size_t end = all.len; end >= 3; end--) {
		*more =
		    all.ptr[end - 2] == '@' && all.ptr[end - 1] == ' ' && all.ptr[end - 3] == ' ';
		if (*more) {
			frames->len = end - 3;
			return span_after(all, end);
		}
	}
	*more = false;
	return all;
}

/* Takes ":PLACE" from the end of a frame, if it is there. Its line may be negative. */
static uint64_t
cut_place(struct span *frame)
{
	const size_t colon = span_find_last(*frame, ':');
	uint64_t place;

	if (colon == SPAN_ABSENT)
		return 0;

	struct span text = span_after(*frame, colon + 1);
	const bool is_negative = span_skip(&text, SPAN("-"));

	if (!parse_place(text, &place))
		return 0;
	frame->len = colon;
	return is_negative ? place_of(0 - place_major(place), place_minor(place)) : place;
}

bool
start_function_from_text(struct sample_reader *r, struct span text)
{
	struct span frames = text, name;
	bool more = false;

	if (is_context_text(text)) {
		frames = (struct span){text.ptr + 1, text.len - 2};
		text = cut_last_frame(&frames, &more);
		cut_place(&text);
	}
	if (!name_from_text(r, text, &name))
		return false;

	ARRAY(struct caller) callers = {0};

	while (more && callers.len <= LIMIT_NESTING && !failed(r->import->error)) {
		struct span caller = cut_last_frame(&frames, &more);
		const uint64_t place = cut_place(&caller);

		if (name_from_text(r, caller, &caller))
			*ARRAY_PUSH(callers) = (struct caller){place, pooled_name_of(caller)};
	}
	start_context(r, name,
		      (struct callers){arena_copy(&r->scratch.arena, callers.items,
						  callers.len * sizeof *callers.items),
				       callers.len});
	free(callers.items);
	return !failed(r->import->error);
}

struct frame *
push_inlinee(struct sample_reader *r, struct frame *parent, uint64_t place, struct span name)
{
	struct frame *frame = frame_inlinee(&r->scratch, parent, place & r->place_mask, name, 0);

	if (!frame)
		too_deep(r);
	return frame;
}

void *
make_room_for_one(struct sample_reader *r, void *items, uint32_t *room, size_t size)
{
	const size_t used = *room;

	*room = MAX(4, 2 * *room);
	return used ? memcpy(arena_array(&r->scratch.arena, *room, size), items, used * size)
		    : arena_alloc(&r->scratch.arena, *room * size);
}

void
emit_tree(struct sample_reader *r, struct frame *root)
{
	if (failed(r->import->error))
		return;
	r->sink.take(r->sink.context, r->type, root);
	if (r->copy)
		tree_sum_add_tree(r->copy, root);
	r->functions++;
}

void
emit_function(struct sample_reader *r)
{
	if (r->root)
		emit_tree(r, r->root);
	drop_function(r);
}

void
drop_function(struct sample_reader *r)
{
	r->root = NULL;
	arena_reset(&r->scratch.arena);
}
