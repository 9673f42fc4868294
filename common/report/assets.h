/* Text files that embed.awk has compiled in. Each is a list of lines, followed by NULL. */
#ifndef REPORT_ASSETS_H
#define REPORT_ASSETS_H

#include "base/buf.h"

extern const char *const asset_html_style_css[], *const asset_html_control_js[];
extern const char *const asset_svg_head_xml[], *const asset_svg_js[];

static inline void
buf_asset(struct buf *out, const char *const *lines)
{
	while (*lines)
		buf_puts(out, *lines++);
}

#endif
