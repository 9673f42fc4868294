/* Messages on standard error. Control bytes in them are escaped, so any name is safe to print. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include <stdbool.h>

#include "base/error.h"
#include "base/policy.h"

enum { EXIT_MISUSE = 2 };

/* Call it before any message. */
void diag_set_program(const char *name);
const char *diag_program(void);

/* Returns LLVM's phrase for the problem when running under prof-llvm, and otherwise ours. */
const char *diag_phrase(enum problem problem, const char *ours);

/* While muted, only errors are printed. This is for trial runs whose result is thrown away. */
void diag_mute_warnings(bool is_muted);

void inform(const char *format, ...) PRINTF_LIKE(1, 2);
void warn(const char *format, ...) PRINTF_LIKE(1, 2);
void complain(const char *format, ...) PRINTF_LIKE(1, 2); /* an error; the caller sets the status */

/* These print an error. Under prof-llvm, they add LLVM's phrase and hint for its problem. */
void complain_of(const struct error *error);
void warn_of(const struct error *error);

/*
 * Like warn and misuse, for a problem that LLVM has a phrase for. details fills the blanks in that
 * phrase. prof-llvm itself may pass a NULL format if the phrase says everything.
 */
void warn_as(enum problem problem, const char *details, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void misuse_as(enum problem problem, const char *details, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Has die and misuse call the function before they exit. */
void diag_before_failing(void (*action)(void));

/*
 * These print a message and end the process. Only a filter's own code may call die or misuse.
 * Library code returns its errors, unless it runs out of memory or finds a bug.
 */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void misuse(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void bug(const char *what);

/*
 * A warning that may occur thousands of times. warn_recurring prints the first few, and
 * recurring_finish prints the total.
 */
struct recurring {
	const char *what;   /* plural, for the total: "counter mismatches" */
	const char *advice; /* what to do about them, or NULL */
	uint64_t count;
	/* The latest problem. Under prof-llvm it chooses the prefix and the hint. */
	enum problem problem;
	bool has_hinted; /* LLVM's hint was printed, so the advice is not */
};

void warn_recurring(struct recurring *kind, const char *format, ...) PRINTF_LIKE(2, 3);
void warn_recurring_of(struct recurring *kind, const struct error *error);
void recurring_finish(struct recurring *kind);

#endif
