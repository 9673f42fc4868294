/* The fixed parts of a flame graph, as lines that end in NULL. */
#ifndef REPORT_SVG_PAGE_H
#define REPORT_SVG_PAGE_H

extern const char *const svg_page_head[];

/*
 * It reads two elements. "names" has a line for each label: a digit for its tint, then its text.
 * "calls" has a line for each call, in the order of struct stacks: depth, label, own and total.
 */
extern const char *const svg_page_script[];

#endif
