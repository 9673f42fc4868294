/* The lines of style.css and control.js, each list followed by NULL. embed.awk defines them. */
#ifndef REPORT_HTML_ASSETS_H
#define REPORT_HTML_ASSETS_H

extern const char *const html_style_css[];
extern const char *const html_control_js[];

#endif
