#include "base/diag.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 2048, EXAMPLES_SHOWN = 5 };

static const char *program = "prof";
static bool muted;

void
diag_set_program(const char *name)
{
	program = name;
}

const char *
diag_program(void)
{
	return program;
}

void
diag_mute_warnings(bool is_muted)
{
	muted = is_muted;
}

/* C0 controls, DEL, and the second byte of a C1 control in UTF-8. */
static bool
is_control(const unsigned char *text, size_t at)
{
	return text[at] < 0x20 || text[at] == 0x7f ||
	       (at > 0 && text[at - 1] == 0xc2 && text[at] < 0xa0);
}

/* One write a message, so that the stages of a pipeline do not interleave. Allocates nothing. */
static void PRINTF_LIKE(2, 0) emit(const char *label, const char *format, va_list args)
{
	unsigned char text[MESSAGE_BYTES];
	char safe[4 * MESSAGE_BYTES];
	size_t len = 0;

	if (muted && strcmp(label, "error: ") != 0)
		return;
	vsnprintf((char *)text, sizeof text, format, args);
	for (size_t i = 0; text[i]; i++) {
		if (is_control(text, i))
			len += (size_t)snprintf(safe + len, sizeof safe - len, "\\x%02x", text[i]);
		else
			safe[len++] = (char)text[i];
	}
	safe[len] = '\0';
	if (getenv(DIAG_LLVM_STYLE))
		fprintf(stderr, "%s%s\n", label, safe);
	else
		fprintf(stderr, "%s: %s%s\n", program, label, safe);
}

#define EMIT(label, format)                \
	do {                               \
		va_list args;              \
		va_start(args, format);    \
		emit(label, format, args); \
		va_end(args);              \
	} while (0)

void
inform(const char *format, ...)
{
	EMIT("", format);
}

void
warn(const char *format, ...)
{
	EMIT("warning: ", format);
}

void
complain(const char *format, ...)
{
	EMIT("error: ", format);
}

void
die(const char *format, ...)
{
	EMIT("error: ", format);
	exit(EXIT_FAILURE);
}

void
misuse(const char *format, ...)
{
	EMIT("error: ", format);
	if (getenv(DIAG_LLVM_STYLE))
		exit(EXIT_FAILURE);
	fprintf(stderr, "Try '%s --help'.\n", program);
	exit(EXIT_MISUSE);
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
	if (++kind->count <= EXAMPLES_SHOWN)
		EMIT(kind->is_plain_in_llvm && getenv(DIAG_LLVM_STYLE) ? "" : "warning: ", format);
}

void
recurring_finish(struct recurring *kind)
{
	if (kind->count > EXAMPLES_SHOWN)
		warn("%" PRIu64 " %s in all; the first %d are shown", kind->count, kind->what,
		     EXAMPLES_SHOWN);
	if (kind->count && kind->advice)
		inform("%s", kind->advice);
	kind->count = 0;
}
