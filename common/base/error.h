/* How code below main reports a failure: it fills in an error and returns false or NULL. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>

#include "base/compiler.h"
#include "base/problem.h"

enum { DETAILS_BYTES = 200 };

/* Start with it zeroed. Only the first failure is kept, since later ones follow from it. */
struct error {
	char text[1023];
	/* The input itself may be sound: it is unreadable, is too new, or needs another file. */
	bool is_elsewhere;

	/* The remaining members choose LLVM's phrase and its position, for prof-llvm. */
	enum problem problem;
	char details[DETAILS_BYTES]; /* the words that fill the blanks in the phrase */
	unsigned file_length;	     /* the length of the "FILE: " that starts text, or 0 */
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

/* Puts "PLACE: " before the text. Each caller that knows more of the place adds its part. */
void error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Like error_prefix, for the name of the user's file. LLVM's phrase goes after this name. */
void error_in_file(struct error *error, const char *name);

/* Sets the problem for the failure that is about to be set, unless there already is one. */
static inline void
error_expect(struct error *error, enum problem problem)
{
	if (!failed(error))
		error->problem = problem;
}

/* Like error_expect, for a problem whose phrase has blanks. The format fills them. */
void error_expect_details(struct error *error, enum problem problem, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Records "WHAT: " and the text for errno. */
void error_set_errno(struct error *error, const char *what);

/* Sets is_elsewhere for the failure that is about to be set, unless there already is one. */
static inline void
error_expect_elsewhere(struct error *error)
{
	error->is_elsewhere = error->is_elsewhere || !failed(error);
}

/*
 * These set the error and give false, for "return fail(...)". They are macros so that static
 * analysers can see the false.
 */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_as(error, problem, ...) (error_expect(error, problem), fail(error, __VA_ARGS__))
#define fail_at(...) (error_prefix(__VA_ARGS__), false)
#define fail_elsewhere(error, ...) (error_expect_elsewhere(error), fail(error, __VA_ARGS__))
#define fail_errno(error, what) (error_set_errno(error, what), false)

#endif
