/* How code below main reports a failure: it fills in an error and returns false or NULL. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>

#include "base/compiler.h"
#include "base/problem.h"

enum { DETAILS_BYTES = 200 };

/* Starts zeroed. The first failure sticks, since later ones are its consequences. */
struct error {
	char text[1023];
	bool
	    is_elsewhere; /* the input may be sound: unreadable, too new, or needing another file */

	/* The rest only chooses and places LLVM's phrase, for prof-llvm. */
	enum problem problem;
	char details[DETAILS_BYTES]; /* the words that fill the blanks in the phrase */
	unsigned file_length;	     /* of the "FILE: " that text starts with, or 0 */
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
	error->problem = PROBLEM_NONE;
	error->details[0] = '\0';
	error->file_length = 0;
}

void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_vset(struct error *error, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* Puts "PLACE: " before the text, as the error passes a caller that knows the place. */
void error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same for the user's file that the error is about. LLVM's phrase goes after this name. */
void error_in_file(struct error *error, const char *name);

/* Gives the class of the failure that is about to be set, unless an earlier one sticks. */
static inline void
error_expect(struct error *error, enum problem problem)
{
	if (!failed(error))
		error->problem = problem;
}

/* The same for a class whose phrase has blanks. The format gives their words. */
void error_expect_details(struct error *error, enum problem problem, const char *format, ...)
    PRINTF_LIKE(3, 4);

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
#define fail_as(error, problem, ...) (error_expect(error, problem), fail(error, __VA_ARGS__))
#define fail_at(...) (error_prefix(__VA_ARGS__), false)
#define fail_elsewhere(error, ...) (error_expect_elsewhere(error), fail(error, __VA_ARGS__))
#define fail_errno(error, what) (error_set_errno(error, what), false)

#endif
