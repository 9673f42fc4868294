/* How code below main reports a failure: it fills in an error and returns false or NULL. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>

#include "base/compiler.h"

/* Starts zeroed. The first failure sticks, since later ones are its consequences. */
struct error {
	char text[1023];
	bool
	    is_elsewhere; /* the input may be sound: unreadable, too new, or needing another file */
};

static inline bool
failed(const struct error *error)
{
	return error->text[0] != '\0';
}

static inline void
error_clear(struct error *error)
{
	error->text[0] = '\0';
	error->is_elsewhere = false;
}

void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_vset(struct error *error, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* Puts "PLACE: " before the text, as the error passes a caller that knows the place. */
void error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Records "WHAT: " and the text for errno. */
void error_set_errno(struct error *error, const char *what);

/* Says so of the failure that is about to be set, unless an earlier one sticks. */
static inline void
error_expect_elsewhere(struct error *error)
{
	error->is_elsewhere = error->is_elsewhere || !failed(error);
}

/* For "return fail(...)". Macros, so that analysers can see the false. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_at(...) (error_prefix(__VA_ARGS__), false)
#define fail_elsewhere(error, ...) (error_expect_elsewhere(error), fail(error, __VA_ARGS__))
#define fail_errno(error, what) (error_set_errno(error, what), false)

#endif
