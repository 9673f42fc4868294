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

/* One write a message, so that the stages of a pipeline do not interleave. Allocates nothing. */
static void PRINTF_LIKE(2, 0) emit(const char *label, const char *format, va_list args)
{
	char text[MESSAGE_BYTES];
	char safe[4 * MESSAGE_BYTES];
	size_t len = 0;

	if (muted && strcmp(label, "error: ") != 0)
		return;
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
	/* A second thread in exit could end the process before the first has cleaned up. */
	static pthread_mutex_t only_one = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&only_one);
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
