/*
 * Tells a damaged profile from a file that was never a profile. The list of bad files may go to rm,
 * and the text formats are so plain that a log or a style sheet can start like one of them.
 */
#ifndef PROF_CHECK_EVIDENCE_H
#define PROF_CHECK_EVIDENCE_H

#include "formats/shared/format.h"

/* Whether the name or the first bytes of an open file show that it was meant as a profile. */
bool is_evidently_profile(const char *path, struct source *source);

#endif
