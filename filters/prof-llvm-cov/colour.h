/* The colours of llvm-cov's text. */
#ifndef PROF_LLVM_COV_COLOUR_H
#define PROF_LLVM_COV_COLOUR_H

#include "io/output.h"

/* A terminal's output escapes control bytes, so it needs a call. Others get LLVM's very bytes. */
static inline void
colour_switch(struct output *out, enum colour colour)
{
	if (output_is_terminal(out))
		output_set_style(out, colour);
	else
		buf_printf(&out->buf, colour ? "\033[0;%um" : "\033[0m", (unsigned)colour);
}

/* These two enclose coloured text, and do nothing for COLOUR_NONE. */
static inline void
colour_begin(struct output *out, enum colour colour)
{
	if (colour)
		colour_switch(out, colour);
}

static inline void
colour_end(struct output *out, enum colour colour)
{
	if (colour)
		colour_switch(out, COLOUR_NONE);
}

static inline void
put_coloured(struct output *out, enum colour colour, struct span text)
{
	colour_begin(out, colour);
	buf_put(&out->buf, text);
	colour_end(out, colour);
}

#endif
