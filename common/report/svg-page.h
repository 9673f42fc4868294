/* The fixed parts of a flame graph. Each is an array of lines, followed by NULL. */
#ifndef REPORT_SVG_PAGE_H
#define REPORT_SVG_PAGE_H

extern const char *const svg_page_head[];

/*
 * The script reads two elements. "names" has a line for each label: a digit for its colour, then
 * its text. "calls" has a line for each call, in the order of struct stacks: depth, label, own
 * weight and total.
 */
extern const char *const svg_page_script[];

#endif
