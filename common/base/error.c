#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void
error_vset(struct error *error, const char *format, va_list args)
{
	if (!failed(error))
		vsnprintf(error->text, sizeof error->text, format, args);
}

void
error_set(struct error *error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	error_vset(error, format, args);
	va_end(args);
}

void
error_prefix(struct error *error, const char *format, ...)
{
	const struct error cause = *error;
	char place[sizeof error->text / 2];
	va_list args;

	va_start(args, format);
	vsnprintf(place, sizeof place, format, args);
	va_end(args);
	error_clear(error);
	error_set(error, "%s: %s", place, cause.text);
	error->is_elsewhere = cause.is_elsewhere;
}

void
error_set_errno(struct error *error, const char *what)
{
	error_set(error, "%s: %s", what, strerror(errno));
}
