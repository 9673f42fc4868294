/* prof-fmt -t folded: a line "outer;inner weight" for each stack, as flame graph tools read it. */
#include "formats/shared/format.h"
#include "report/stacks.h"

/*
 * Appends a name. The format cannot escape its separator, so "a.c;helper" becomes "a.c:helper", as
 * older releases of LLVM spelled it.
 */
static void
put_name(struct buf *line, struct span text)
{
	char *to = buf_extend(line, text.len);

	for (size_t i = 0; i < text.len; i++)
		to[i] = (char)(text.ptr[i] == ';' ? ':' : text.ptr[i]);
}

static void
put_folded(const struct stacks *stacks, const struct write_options *options, struct output *out)
{
	size_t *ends = xmalloc_array(stacks->height, sizeof *ends);
	struct buf line = {0};

	(void)options;
	for (size_t i = 0; i < stacks->calls.len; i++) {
		const struct call *call = &stacks->calls.items[i];

		line.len = call->depth ? ends[call->depth - 1] : 0;
		if (call->depth)
			buf_putc(&line, ';');
		put_name(&line, call->label->text);
		ends[call->depth] = line.len;
		if (call->own) {
			buf_putc(&line, ' ');
			buf_decimal(&line, call->own);
			write_line(out, buf_view(&line));
		}
	}
	buf_free(&line);
	free(ends);
}

static bool
folded_write(struct profile *profile, const struct write_options *options, struct output *out,
	     struct error *error)
{
	return write_stacks(put_folded, profile, options, out, error);
}

const struct format format_folded = {
    .name = "folded",
    .families = ANY_FAMILY,
    .write = folded_write,
    .options = "cs demangle demangler skip skip-std",
};
