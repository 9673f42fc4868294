#include "stream/source-comment.h"

#include "stream/name.h"

/* No spelled path starts so, since it has no blank. */
#define SUM_MARK "(sum) "

void
set_source_label(struct buf *label, const char *path, bool is_sum)
{
	label->len = 0;
	buf_puts(label, is_sum ? SUM_MARK : "");
	name_encode(label, span_of(path));
}

void
put_source_comment(struct buf *out, struct span label, bool is_sum)
{
	buf_puts(out, "#source ");
	if (is_sum && !span_starts(label, SPAN(SUM_MARK)))
		buf_puts(out, SUM_MARK);
	buf_put(out, label);
}

void
emit_source_comment(struct sink sink, struct span label, bool is_sum, struct buf *scratch)
{
	scratch->len = 0;
	put_source_comment(scratch, label, is_sum);
	sink_emit(sink, &(struct record){.key = buf_view(scratch)});
}
