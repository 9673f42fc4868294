/*
 * The kinds of problem that llvm-profdata has a message for. Scripts match those messages, so under
 * prof-llvm an error starts with LLVM's phrase, and our own place and cause follow it.
 */
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include <stdbool.h>

enum problem {
#define PROBLEM(id, ...) id,
#include "base/problems.def"
#undef PROBLEM
};

/* What llvm-profdata puts before a phrase. */
enum phrase_frame {
	FRAME_FILE,	 /* "error: FILE: " or "warning: FILE: "; the file is optional */
	FRAME_FILE_LINE, /* "error: FILE:", and the phrase starts with the line's number */
	FRAME_NO_FILE,	 /* "error: " */
	FRAME_WARNING,	 /* "warning: FILE: ", although the command then fails */
	FRAME_BARE,	 /* "FILE: FUNCTION: " */
	FRAME_USAGE,	 /* the program's name */
};

struct phrase {
	/* Each % stands for a word of the message's details, and @ for the program's name. */
	const char *text;
	const char *hint; /* a line that follows the message, or NULL */
	enum phrase_frame frame;
	bool says_all; /* our own text would only repeat it, and is left out */
};

extern const struct phrase llvm_phrases[]; /* indexed by enum problem */

#endif
