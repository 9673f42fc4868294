/*
 * Finds the inlining remarks in a compiler's standard error or a build's log. Those also hold
 * colours, quoted source lines, other diagnostics, and lines that were wrapped for a terminal.
 */
#ifndef PROF_INLINE_LOG_H
#define PROF_INLINE_LOG_H

#include "base/buf.h"
#include "base/error.h"

/* "'CALLEE' inlined into 'CALLER' ... at callsite WHERE;", or a refusal to inline. */
struct logged_remark {
	uint64_t line;
	struct span callee, caller, where;
	bool inlines;
};

/* Receives one remark. The remark's text is valid only during the call. */
typedef void remark_taker(void *context, const struct logged_remark *remark);

/* Hands over each remark in the file, in order. An error names the file. */
bool read_remark_log(const char *path, remark_taker *take, void *context, struct error *error);

/* Returns what precedes the first separator (all, if none) and leaves what follows it. */
static inline struct span
cut_at(struct span *rest, struct span separator)
{
	const struct span head = {rest->ptr, MIN(rest->len, span_find(*rest, separator))};

	*rest = span_after(*rest, MIN(head.len + separator.len, rest->len));
	return head;
}

#endif
