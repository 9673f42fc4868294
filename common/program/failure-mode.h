/* The values of --failure-mode, which says what a filter does about bad inputs. */
#ifndef PROGRAM_FAILURE_MODE_H
#define PROGRAM_FAILURE_MODE_H

enum failure_mode { FAIL_IF_ANY, FAIL_IF_ALL, FAIL_NEVER, FAIL_SALVAGE };

/* Their words, in that order, ending in NULL. */
extern const char *const failure_mode_words[];

#endif
