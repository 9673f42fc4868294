/* Messages on standard error. Control bytes in them are escaped, so any name is safe to print. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include <stdbool.h>

#include "base/error.h"
#include "base/span.h"

enum { EXIT_MISUSE = 2 };

void diag_set_program(const char *name);
const char *diag_program(void);

/*
 * Makes messages look like llvm-profdata's, in this process and in those that it starts. The name
 * is the one that prof-llvm was run under, and the command is "merge" or the like, or "".
 */
void diag_imitate_llvm(const char *name, const char *command);
bool diag_imitates_llvm(void);
bool diag_imitates_command(const char *command);

/* The name that prof-llvm was run under. */
struct span diag_llvm_name(void);

/* LLVM's phrase for a class under prof-llvm, and otherwise our words. */
const char *diag_phrase(enum problem problem, const char *ours);

/* While it is set, only errors are printed. For work that is a trial. */
void diag_mute_warnings(bool is_muted);

void inform(const char *format, ...) PRINTF_LIKE(1, 2);
void warn(const char *format, ...) PRINTF_LIKE(1, 2);
void complain(const char *format, ...) PRINTF_LIKE(1, 2); /* an error; the caller sets the status */

/* These print an error's text. Under prof-llvm, they add LLVM's phrase and hint for its class. */
void complain_of(const struct error *error);
void warn_of(const struct error *error);

/*
 * A warning or misuse that has a class. The details fill the blanks in LLVM's phrase. Where the
 * phrase says all that there is to say, prof-llvm itself may give NULL for the format.
 */
void warn_as(enum problem problem, const char *details, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void misuse_as(enum problem problem, const char *details, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Only for a filter's own code. Below it, only a lack of memory or a bug ends the process. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void misuse(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void bug(const char *what);

/* A warning that may come thousands of times: a few examples are shown, then a total. */
struct recurring {
	const char *what;   /* plural, for the total: "counter mismatches" */
	const char *advice; /* what to do about them, or NULL */
	uint64_t count;
	/* The class of the latest. It gives LLVM's frame and hint; the text has the phrase. */
	enum problem problem;
	bool has_hinted; /* LLVM's hint was given, and stands for the advice */
};

void warn_recurring(struct recurring *kind, const char *format, ...) PRINTF_LIKE(2, 3);
void warn_recurring_of(struct recurring *kind, const struct error *error);
void recurring_finish(struct recurring *kind);

#endif
