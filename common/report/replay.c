/* prof-fmt -t replay: writes the inlining that a sample profile records as compiler remarks. */
#include "report/replay.h"

#include "report/labels.h"
#include "stream/name.h"
#include "stream/path.h"

enum { BASE_DISCRIMINATOR_MASK = 0xff };

bool
check_inline_trees(const struct trees *trees, bool uses_remarks, struct error *error)
{
	if (trees->type.kind == KIND_CONTEXT)
		return fail(error, "expected inline trees, found contexts; use prof-layout nest");
	if (uses_remarks && trees->type.suffixes & SUFFIX_PROBE)
		return fail(error, "this profile's call sites are probe numbers, but a compiler's "
				   "remarks give lines");
	return true;
}

uint64_t
remark_place(const struct frame *inlinee, struct type type)
{
	uint32_t offset = place_major(inlinee->place), discriminator = place_minor(inlinee->place);

	/*
	 * A line above the function's first has a negative offset. A profile stores that in 16 bits
	 * and a remark in 32, so extend the sign.
	 */
	if (offset > INT16_MAX && offset <= UINT16_MAX)
		offset |= ~(uint32_t)UINT16_MAX;
	if (type.suffixes & SUFFIX_FS)
		discriminator &= BASE_DISCRIMINATOR_MASK;
	return place_of(offset, discriminator);
}

static void
put_name(struct buf *out, struct span name)
{
	struct buf raw = {0};

	if (name_plain_length(name) == name.len || name_is_hashed(name))
		buf_put(out, name);
	else
		buf_label_text(out, name_raw(&raw, name));
	buf_free(&raw);
}

void
put_remark(struct buf *out, const struct frame *inlinee, struct type type, bool is_inlined)
{
	const struct frame *function = inlinee;

	while (function->parent)
		function = function->parent;
	buf_puts(out, "remark: '");
	put_name(out, inlinee->name);
	buf_puts(out, is_inlined ? "' inlined into '" : "' will not be inlined into '");
	put_name(out, function->name);
	buf_puts(out, "' at callsite ");
	for (const struct frame *at = inlinee; at != function; at = at->parent) {
		put_name(out, at->parent->name);
		buf_putc(out, ':');
		buf_place(out, remark_place(at, type));
		buf_puts(out, at->parent == function ? ";\n" : " @ ");
	}
}

/* Writes a remark for each inlinee of a function. Returns whether any name is only an MD5. */
static bool
put_tree(struct output *out, struct frame *root, struct type type)
{
	bool is_hashed = false;

	for (struct walk w = walk_from(root); w.frame; walk_step(&w)) {
		if (w.leaving || w.frame == root)
			continue;
		is_hashed |= name_is_hashed(w.frame->name) || name_is_hashed(root->name);
		put_remark(&out->buf, w.frame, type, true);
		output_drain(out);
	}
	return is_hashed;
}

static bool
replay_write(struct profile *profile, struct trees *trees, const struct write_options *options,
	     struct output *out, struct error *error)
{
	bool is_hashed = false;

	(void)profile;
	(void)options;
	if (!check_inline_trees(trees, true, error))
		return false;
	for (size_t i = 0; i < trees->roots.len; i++)
		is_hashed |= put_tree(out, trees->roots.items[i], trees->type);
	if (is_hashed)
		warn("a compiler cannot match names that are only MD5s; use prof-remap --names");
	return true;
}

const struct format format_replay = {
    .name = "replay",
    .families = FAMILY_BIT(FAMILY_SAMPLE),
    .write_trees = replay_write,
};
