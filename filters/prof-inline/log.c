/* Picks the inlining remarks out of a compiler's messages, and splits each into its parts. */
#include "log.h"

#include <inttypes.h>

#include "base/diag.h"
#include "io/source.h"

#define EXPECTED_REMARK "\"'CALLEE' [will not be] inlined into 'CALLER' at callsite SITE;\""

enum { ESCAPE = 0x1b };

struct log_reader {
	const char *file;
	remark_taker *take;
	void *context;
	struct error *error;

	struct buf message; /* one line, or all the lines of a wrapped remark */
	uint64_t message_line;

	uint64_t taken;
	uint64_t first_other_line; /* the first line that is not a usable remark, or 0 */
	bool has_other_remarks;
	struct recurring siteless;
};

static bool
contains(struct span text, const char *part)
{
	return span_find(text, span_of(part)) != SPAN_ABSENT;
}

/* Copies a line without the terminal's control sequences, "ESC [ PARAMETERS LETTER". */
static void
copy_without_colours(struct buf *plain, struct span line)
{
	plain->len = 0;
	for (buf_put(plain, span_cut(&line, ESCAPE)); line.len;
	     buf_put(plain, span_cut(&line, ESCAPE))) {
		if (!span_skip(&line, SPAN("[")))
			continue;

		size_t length = 0;

		while (length < line.len && line.ptr[length] >= ' ' && line.ptr[length] < '@')
			length++;
		line = span_after(line, MIN(length + 1, line.len));
	}
}

/*
 * Whether a line is source code that clang quotes, as "   12 | text". It could look like a remark.
 */
static bool
is_quoted_source(struct span line)
{
	const struct span first = span_cut_word(&line);
	uint64_t number;

	return span_is(first, "|") ||
	       (parse_decimal(first, &number) && span_is(span_cut_word(&line), "|"));
}

/*
 * Whether a line continues a remark. On a terminal, or under -fmessage-length, clang wraps a long
 * message and indents the rest by six spaces.
 */
static bool
continues_remark(struct span message, struct span line)
{
	if (!span_starts(line, SPAN("      ")) || contains(line, "remark:") ||
	    is_quoted_source(line) || !contains(message, "remark:"))
		return false;

	/* A remark ends with its site's semicolon, or with "[-Rpass=...]". */
	const char last = message.ptr[message.len - 1];

	return last != ';' && last != ']';
}

/* Returns the last quoted name in text, whose closing quote has been cut off, or an empty span. */
static struct span
last_quoted(struct span text)
{
	struct span name = {0};

	if (!span_skip(&text, SPAN("'")))
		cut_at(&text, SPAN(" '"));
	while (text.len)
		name = cut_at(&text, SPAN(": '"));
	return name;
}

/* Fills in the callee, the caller and the verdict. Returns false if the text names no verdict. */
static bool
parse_decision(struct span text, struct logged_remark *remark)
{
	static const char *const verdicts[] = {"' inlined into '", "' will not be inlined into '",
					       "' not inlined into '", "' is not inlined into '"};

	for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
		if (!contains(text, verdicts[i]))
			continue;
		remark->inlines = i == 0;
		remark->callee = last_quoted(cut_at(&text, span_of(verdicts[i])));

		const size_t quote = span_find_last(text, '\'');

		remark->caller = (struct span){text.ptr, quote == SPAN_ABSENT ? 0 : quote};
		return true;
	}
	return false;
}

static void
skip_message(struct log_reader *r, struct span message)
{
	if (!r->first_other_line)
		r->first_other_line = r->message_line;
	r->has_other_remarks |= contains(message, "remark:");
}

/*
 * Parses the message that has been collected. A refusal to inline often has no call site, and is
 * skipped silently. An inlining without one cannot be replayed, so it gets a warning.
 */
static void
finish_message(struct log_reader *r)
{
	const struct span message = span_trim(buf_view(&r->message));
	struct logged_remark remark = {.line = r->message_line};
	struct span tail = message;

	if (!message.len || message.ptr[0] == '#')
		return;

	const bool is_decision = !is_quoted_source(message) &&
				 parse_decision(cut_at(&tail, SPAN(" at callsite ")), &remark);

	remark.where = span_trim(span_cut(&tail, ';'));
	if (!is_decision || !remark.where.len) {
		if (is_decision && remark.inlines)
			warn_recurring(&r->siteless,
				       "%s: line %" PRIu64 ": the remark on '%.*s' has no \"at "
				       "callsite\", so it cannot be followed",
				       r->file, remark.line, SPAN_BRIEF(remark.callee));
		skip_message(r, message);
	} else if (remark.callee.len && remark.caller.len) {
		r->taken++;
		r->take(r->context, &remark);
	} else {
		error_set(r->error,
			  "line %" PRIu64 ": expected " EXPECTED_REMARK ", found \"%.*s\"",
			  remark.line, SPAN_BRIEF(message));
	}
}

static void
add_line(struct log_reader *r, struct span line, uint64_t number)
{
	if (continues_remark(buf_view(&r->message), line)) {
		buf_putc(&r->message, ' ');
	} else {
		finish_message(r);
		r->message.len = 0;
		r->message_line = number;
	}
	buf_put(&r->message, span_trim(line));
}

/*
 * Complains of a file that has text but no usable remark. Most likely it is the wrong file, or the
 * compiler had the wrong options.
 */
static void
check_found_some(const struct log_reader *r)
{
	if (r->taken || !r->first_other_line)
		return;
	if (r->has_other_remarks)
		error_set(r->error,
			  "none of its remarks names an inlining decision and a call site; clang "
			  "prints those with -Rpass=sample-profile-inline");
	else
		error_set(r->error,
			  "line %" PRIu64 ": expected " EXPECTED_REMARK " here or later, as clang "
			  "-Rpass=sample-profile-inline prints them, found none",
			  r->first_other_line);
}

bool
read_remark_log(const char *path, remark_taker *take, void *context, struct error *error)
{
	struct log_reader r = {.file = input_name(path),
			       .take = take,
			       .context = context,
			       .error = error,
			       .siteless.what = "remarks without a call site"};
	struct source source = {0};
	struct buf plain = {0};
	struct span line;

	if (source_open(&source, path, error)) {
		for (uint64_t number = 1; !failed(error) && source_line(&source, &line, error);
		     number++) {
			copy_without_colours(&plain, line);
			add_line(&r, buf_view(&plain), number);
		}
		finish_message(&r);
		check_found_some(&r);
	}
	recurring_finish(&r.siteless);
	buf_free(&r.message);
	buf_free(&plain);
	source_free(&source);
	return !failed(error) || fail_at(error, "%s", r.file);
}
