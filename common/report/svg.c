/*
 * prof-fmt -t svg: a flame graph in one file, with callers above callees. The calls that are
 * wide enough to see are drawn here, for viewers that run no script. The script, svg.js, has all
 * calls as data, and draws only those in view, so the number of elements does not grow with the
 * profile.
 */
#include <inttypes.h>

#include "codec/checksum.h"
#include "codec/escape.h"
#include "formats/shared/format.h"
#include "report/assets.h"
#include "report/stacks.h"
#include "report/text-table.h"

enum {
	TOP = 86, /* pixels above the first row */
	ROW = 18,
	TINTS = 10,	  /* each has a class in the page's style */
	NARROWEST = 1000, /* a box is drawn if it is over 1/1000 of the whole */
	NARROWEST_NAMED = 30,
	/* Without the script the page's width is unknown, so labels are cut to fit this one. */
	ASSUMED_WIDTH = 960,
	LETTER_WIDTH = 7, /* of the labels' fixed-width font, rounded up */
	PADDING = 8,
};

/* The colour comes from the name, so that a function has the same one in every graph. */
static unsigned
tint_of(const struct label *label)
{
	return checksum_crc32(label->name) % TINTS;
}

/* Appends as many whole characters of a label as fit in a box, and an ellipsis if some do not. */
static void
put_fitted(struct buf *out, struct span label, uint64_t box_width)
{
	const size_t room = (size_t)(saturating_sub(box_width, PADDING) / LETTER_WIDTH);

	if (label_clip(label, room).len == label.len) {
		buf_markup_content(out, label);
	} else {
		buf_markup_content(out, label_clip(label, MAX(room, 1) - 1));
		buf_puts(out, "&#8230;");
	}
}

/* An inner svg element clips the name to its box. */
static void
put_box(struct buf *out, const struct stacks *stacks, const struct call *call, uint64_t left)
{
	buf_printf(out, "<svg class='t%u' y='%zu' height='%d' x='", tint_of(call->label),
		   call->depth * ROW, ROW);
	buf_percent(out, left, stacks->total);
	buf_puts(out, "%' width='");
	buf_percent(out, call->total, stacks->total);
	buf_puts(out, "%'><title>");
	buf_markup_content(out, call->label->text);
	buf_printf(out, ": %" PRIu64 " %s</title><rect width='100%%' height='100%%'/>", call->total,
		   stacks->unit);
	if (call->total >= stacks->total / NARROWEST_NAMED) {
		buf_puts(out, "<text x='4' y='13'>");
		put_fitted(out, call->label->text,
			   scale_down(ASSUMED_WIDTH, (struct ratio){call->total, stacks->total}));
		buf_puts(out, "</text>");
	}
	buf_puts(out, "</svg>\n");
}

static void
put_boxes(struct output *out, const struct stacks *stacks)
{
	/* At each depth, where the next box starts. */
	uint64_t *lefts = xcalloc(stacks->height + 1, sizeof *lefts);

	buf_printf(&out->buf, "<svg id='graph' x='1%%' y='%d' width='98%%'>\n", TOP);
	for (size_t i = 0; i < stacks->calls.len; i++) {
		const struct call *call = &stacks->calls.items[i];
		uint64_t left = lefts[call->depth];

		if (call->total > stacks->total / NARROWEST)
			put_box(&out->buf, stacks, call, left);
		lefts[call->depth] = saturating_add(left, call->total);
		lefts[call->depth + 1] = left;
		output_drain(out);
	}
	buf_puts(&out->buf, "</svg>\n");
	free(lefts);
}

/* Writes the data for the script. It is XML text, never code, so no name can run as script. */
static void
put_data(struct output *out, const struct stacks *stacks)
{
	buf_printf(&out->buf, "<metadata id='names' data-unit='%s'>", stacks->unit);
	for (size_t i = 0; i < stacks->labels.all.len; i++) {
		buf_decimal(&out->buf, tint_of(stacks->labels.all.items[i]));
		buf_markup_content(&out->buf, stacks->labels.all.items[i]->text);
		write_line(out, SPAN(""));
	}
	buf_puts(&out->buf, "</metadata>\n<metadata id='calls'>");
	for (size_t i = 0; i < stacks->calls.len; i++) {
		const struct call *call = &stacks->calls.items[i];

		buf_printf(&out->buf, "%zu %zu %" PRIu64 " %" PRIu64 "\n", call->depth,
			   call->label->index, call->own, call->total);
		output_drain(out);
	}
	buf_puts(&out->buf, "</metadata>\n");
}

static void
put_svg(const struct stacks *stacks, const struct write_options *options, struct output *out)
{
	buf_printf(&out->buf,
		   "<?xml version='1.0' encoding='UTF-8'?>\n"
		   "<svg xmlns='http://www.w3.org/2000/svg' width='100%%' height='%zu'>\n",
		   TOP + (stacks->height + 2) * ROW);
	buf_asset(&out->buf, asset_svg_head_xml);
	buf_printf(&out->buf,
		   "<text id='heading' x='1%%' y='24'>%s profile: %" PRIu64 " %s</text>\n",
		   family_name(options->family), stacks->total, stacks->unit);
	put_boxes(out, stacks);
	put_data(out, stacks);
	buf_puts(&out->buf, "<script><![CDATA[\n");
	buf_asset(&out->buf, asset_svg_js);
	buf_puts(&out->buf, "]]></script>\n</svg>\n");
}

static bool
svg_write(struct profile *profile, const struct write_options *options, struct output *out,
	  struct error *error)
{
	return write_stacks(put_svg, profile, options, out, error);
}

const struct format format_svg = {
    .name = "svg",
    .families = ANY_FAMILY,
    .write = svg_write,
    .options = "cs demangle demangler skip skip-std",
};
