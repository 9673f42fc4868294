/* Prints messages, in our own style or in that of llvm-profdata. */
#include "base/diag.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

enum { MESSAGE_BYTES = 2048, EXAMPLES_SHOWN = 5 };

static const char *program = "prof";
static bool muted;
static void (*before_failing)(void);

void
diag_set_program(const char *name)
{
	program = name;
	policy_inherit();
}

const char *
diag_program(void)
{
	return program;
}

const char *
diag_phrase(enum problem problem, const char *ours)
{
	return like_llvm.messages ? llvm_phrases[problem].text : ours;
}

void
diag_mute_warnings(bool is_muted)
{
	muted = is_muted;
}

/*
 * Prints one message with a single write, so that those of a pipeline's stages do not interleave.
 * It allocates nothing, as it also reports a lack of memory.
 */
static void PRINTF_LIKE(2, 0) print_message(const char *label, const char *format, va_list args)
{
	char text[MESSAGE_BYTES];
	char safe[4 * MESSAGE_BYTES];
	size_t len = 0;

	vsnprintf(text, sizeof text, format, args);
	for (struct span rest = span_of(text); rest.len;) {
		const size_t printable = utf8_printable_length(rest);

		memcpy(safe + len, rest.ptr, printable);
		len += printable ? printable
				 : (size_t)snprintf(safe + len, sizeof safe - len, "\\x%02x",
						    *span_bytes(rest));
		rest = span_after(rest, MAX(printable, 1));
	}
	safe[len] = '\0';
	if (like_llvm.messages)
		fprintf(stderr, "%s%s\n", label, safe);
	else
		fprintf(stderr, "%s: %s%s\n", program, label, safe);
}

#define PRINT_MESSAGE(label, format)                \
	do {                                        \
		va_list args;                       \
		va_start(args, format);             \
		print_message(label, format, args); \
		va_end(args);                       \
	} while (0)

void
inform(const char *format, ...)
{
	if (!muted)
		PRINT_MESSAGE("", format);
}

void
warn(const char *format, ...)
{
	if (!muted)
		PRINT_MESSAGE("warning: ", format);
}

void
complain(const char *format, ...)
{
	PRINT_MESSAGE("error: ", format);
}

static void PRINTF_LIKE(2, 3) say(const char *label, const char *format, ...)
{
	PRINT_MESSAGE(label, format);
}

/* Copies a phrase, filling each blank with a word of the details. The last blank gets the rest. */
static void
fill_phrase(char filled[MESSAGE_BYTES], const char *phrase, struct span details)
{
	size_t len = 0;

	for (const char *at = phrase; *at; at++) {
		struct span part = {at, 1};

		if (*at == '@')
			part = like_llvm.name;
		else if (*at == '%')
			part = strchr(at + 1, '%') ? span_cut(&details, ' ') : details;
		part.len = MIN(part.len, MESSAGE_BYTES - 1 - len);
		memcpy(filled + len, part.ptr, part.len);
		len += part.len;
	}
	filled[len] = '\0';
}

static void
say_as_llvm(const char *label, const struct error *error)
{
	const struct phrase *phrase = &llvm_phrases[error->problem];
	struct span lead = {error->text, phrase->frame == FRAME_NO_FILE ? 0 : error->file_length};
	const char *cause = phrase->says_all ? "" : error->text + lead.len;
	const bool ends_sentence = strchr(".!", phrase->text[strlen(phrase->text) - 1]) != NULL;
	const char *separator = ends_sentence ? " " : ": ";
	char filled[MESSAGE_BYTES];

	fill_phrase(filled, phrase->text, span_of(error->details));
	if (phrase->frame == FRAME_FILE_LINE && lead.len)
		lead.len--;
	if (phrase->frame == FRAME_WARNING)
		label = "warning: ";
	if (phrase->frame == FRAME_USAGE) {
		label = "";
		lead = like_llvm.name;
	}
	say(label, "%.*s%s%s%s", (int)lead.len, lead.ptr, filled, *cause ? separator : "", cause);
	if (phrase->hint)
		say("", "%s", phrase->hint);
}

static void
say_error(const char *label, const struct error *error)
{
	if (error->problem && like_llvm.messages)
		say_as_llvm(label, error);
	else
		say(label, "%s", error->text);
}

void
complain_of(const struct error *error)
{
	say_error("error: ", error);
}

void
warn_of(const struct error *error)
{
	if (!muted)
		say_error("warning: ", error);
}

static struct error PRINTF_LIKE(3, 0)
    new_error(enum problem problem, const char *details, const char *format, va_list args)
{
	struct error error = {0};

	error_expect_details(&error, problem, "%s", details);
	if (format)
		error_vset(&error, format, args);
	return error;
}

void
warn_as(enum problem problem, const char *details, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	const struct error error = new_error(problem, details, format, args);

	va_end(args);
	warn_of(&error);
}

void
diag_before_failing(void (*action)(void))
{
	before_failing = action;
}

static _Noreturn void
exit_failing(int status)
{
	if (before_failing)
		before_failing();
	exit(status);
}

void
die(const char *format, ...)
{
	/* Only one thread may exit: a second could end the process during the first's cleanup. */
	static pthread_mutex_t only_one = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&only_one);
	PRINT_MESSAGE("error: ", format);
	exit_failing(EXIT_FAILURE);
}

static _Noreturn void
exit_after_misuse(void)
{
	if (like_llvm.messages)
		exit_failing(EXIT_FAILURE);
	fprintf(stderr, "Try '%s --help'.\n", program);
	exit_failing(EXIT_MISUSE);
}

void
misuse(const char *format, ...)
{
	PRINT_MESSAGE("error: ", format);
	exit_after_misuse();
}

void
misuse_as(enum problem problem, const char *details, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	const struct error error = new_error(problem, details, format, args);

	va_end(args);
	complain_of(&error);
	exit_after_misuse();
}

void
bug(const char *what)
{
	complain("internal error: %s", what);
	abort();
}

void
warn_recurring(struct recurring *kind, const char *format, ...)
{
	const struct phrase *phrase = &llvm_phrases[kind->problem];

	if (++kind->count > EXAMPLES_SHOWN || muted)
		return;
	PRINT_MESSAGE(phrase->frame == FRAME_BARE && like_llvm.messages ? "" : "warning: ", format);
	if (phrase->hint && !kind->has_hinted && like_llvm.messages) {
		say("", "%s", phrase->hint);
		kind->has_hinted = true;
	}
}

void
warn_recurring_of(struct recurring *kind, const struct error *error)
{
	if (++kind->count <= EXAMPLES_SHOWN)
		warn_of(error);
}

void
recurring_finish(struct recurring *kind)
{
	if (kind->count > EXAMPLES_SHOWN)
		warn("%" PRIu64 " %s in all; the first %d are shown", kind->count, kind->what,
		     EXAMPLES_SHOWN);
	if (kind->count && kind->advice && !kind->has_hinted)
		inform("%s", kind->advice);
	kind->count = 0;
}
