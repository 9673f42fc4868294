/* The colours of llvm-cov's text. */
#ifndef PROF_LLVM_COV_COLOR_H
#define PROF_LLVM_COV_COLOR_H

#include "io/output.h"

/* The values are those that a terminal takes. */
enum color {
	COLOR_NONE = 0,
	COLOR_RED = 31,
	COLOR_GREEN = 32,
	COLOR_YELLOW = 33,
	COLOR_MAGENTA = 35,
	COLOR_CYAN = 36,
	COLOR_ON_RED = 41,
	COLOR_ON_CYAN = 46,
};

/* A terminal's output escapes control bytes, so it needs a call. Others get LLVM's very bytes. */
static inline void
color_switch(struct output *out, enum color color)
{
	if (output_is_terminal(out))
		output_set_style(out, color);
	else
		buf_printf(&out->buf, color ? "\033[0;%um" : "\033[0m", (unsigned)color);
}

/* These two enclose coloured text, and do nothing for COLOR_NONE. */
static inline void
color_begin(struct output *out, enum color color)
{
	if (color)
		color_switch(out, color);
}

static inline void
color_end(struct output *out, enum color color)
{
	if (color)
		color_switch(out, COLOR_NONE);
}

static inline void
put_colored(struct output *out, enum color color, struct span text)
{
	color_begin(out, color);
	buf_put(&out->buf, text);
	color_end(out, color);
}

#endif
