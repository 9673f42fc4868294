/* Regular expressions, as llvm-cov's options take them. */
#include <ctype.h>

#include "base/buf.h"
#include "base/diag.h"
#include "job.h"

enum { MOST_REPEATS = 255 };

/* What came last in a pattern, as far as that limits what may follow. */
enum last { LAST_OPENING, LAST_BAR, LAST_CARET, LAST_ATOM, LAST_REPEAT };

struct translation {
	const char *next;
	struct buf out;
	enum last last;
	unsigned depth;
	char plain_letter; /* one that a backslash does not make special, as it does elsewhere */
};

static void
put_literal(struct buf *out, char c)
{
	if (strchr(".[()*+?{|^$\\", c))
		buf_putc(out, '\\');
	buf_putc(out, c);
}

/* Copies a bracket expression, which may hold others such as [:alpha:], for regcomp to check. */
static void
copy_brackets(struct translation *t)
{
	const char *end = t->next + (*t->next == '^');

	for (end += *end == ']'; *end && *end != ']'; end++) {
		const char *closing = *end == '[' && end[1] && strchr(":.=", end[1])
					  ? strstr(end + 2, (const char[]){end[1], ']', '\0'})
					  : NULL;

		end = closing ? closing + 1 : end;
	}
	end += *end == ']';
	buf_put(&t->out, span_between(t->next - 1, end));
	t->next = end;
}

/* Returns why the repetition is refused, or NULL. */
static const char *
copy_repetition(struct translation *t, char c)
{
	if (t->last != LAST_ATOM)
		return "a repetition has nothing to repeat";
	t->last = LAST_REPEAT;
	buf_putc(&t->out, c);
	if (c != '{')
		return NULL;

	const char *end = t->next + strspn(t->next, "0123456789,");
	const char *comma = memchr(t->next, ',', (size_t)(end - t->next));

	if (*end != '}' || strtoul(t->next, NULL, 10) > MOST_REPEATS ||
	    (comma && strtoul(comma + 1, NULL, 10) > MOST_REPEATS))
		return "a count of repetitions is not valid";
	buf_put(&t->out, span_between(t->next, end + 1));
	t->next = end + 1;
	return NULL;
}

static const char *
translate_escape(struct translation *t)
{
	if (!*t->next)
		return "it ends in a backslash";

	const char c = *t->next++;

	if (c >= '1' && c <= '9')
		buf_putc(&t->out, '\\');
	else if (isalpha((unsigned char)c))
		t->plain_letter = c;
	put_literal(&t->out, c);
	return NULL;
}

/* [[:<:]] and [[:>:]] are the start and the end of a word. */
static bool
translate_word_edge(struct translation *t)
{
	struct span rest = span_of(t->next);

	if (!span_skip(&rest, SPAN("[:<:]]")) && !span_skip(&rest, SPAN("[:>:]]")))
		return false;
	buf_printf(&t->out, "\\%c", t->next[2]);
	t->next = rest.ptr;
	return true;
}

/* Takes one item of the pattern. Returns why LLVM refuses it, or NULL. */
static const char *
translate_item(struct translation *t)
{
	const char c = *t->next++;
	const enum last last = t->last;

	if (strchr("*+?", c) || (c == '{' && is_digit(*t->next)))
		return copy_repetition(t, c);
	/* Scripts that join a list with bars often leave one alternative empty. */
	if ((c == '|' && last == LAST_OPENING) || (strchr("|)", c) && last == LAST_BAR))
		return "empty alternative";
	if (c == ')' && !t->depth--)
		return "a parenthesis closes nothing";
	t->depth += c == '(';
	t->last = c == '(' ? LAST_OPENING : c == '|' ? LAST_BAR : c == '^' ? LAST_CARET : LAST_ATOM;
	if (c == '\\')
		return translate_escape(t);
	if (c == '{')
		put_literal(&t->out, c);
	else if (c != '[')
		buf_putc(&t->out, c);
	else if (!translate_word_edge(t))
		copy_brackets(t);
	return NULL;
}

/*
 * LLVM has its own engine for POSIX's extended expressions. It refuses some that the C library
 * takes, and has none of the escapes such as \w, so a pattern is first put in the library's terms.
 */
static void
compile(regex_list *patterns, const char *text, const char *option)
{
	struct translation t = {.next = text};
	struct error error = {0};
	const char *cause = NULL;

	while (*t.next && !cause)
		cause = translate_item(&t);
	if (!cause && t.last == LAST_BAR)
		cause = "empty alternative";
	if (cause || !regex_list_add(patterns, buf_string(&t.out), 0, &error))
		warn("-%s: '%s' matches nothing: %s", option, text, cause ? cause : error.text);
	else if (t.plain_letter)
		warn("-%s: in '%s', \\%c is only the letter %c, as it is in llvm-cov", option, text,
		     t.plain_letter, t.plain_letter);
	buf_free(&t.out);
}

regex_list
patterns_compile(const string_list *texts, const char *option)
{
	regex_list patterns = {0};

	for (size_t i = 0; i < texts->len; i++)
		if (*texts->items[i])
			compile(&patterns, texts->items[i], option);
	return patterns;
}
