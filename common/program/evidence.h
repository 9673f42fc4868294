/*
 * What a file's name and first bytes say that it is. The text formats are so plain that a log or a
 * style sheet can start like one of them, so to resemble a format is not yet evidence.
 */
#ifndef PROGRAM_EVIDENCE_H
#define PROGRAM_EVIDENCE_H

#include "formats/shared/format.h"

/* What the end of a name promises. */
struct promise {
	const char *suffix;
	const char *type; /* for prof-fmt -t, or NULL if nothing of ours writes such a file */
	bool is_profile;  /* so it is for a compiler, and no report */
};

/* Returns NULL if the name promises nothing. A final .gz is passed over. */
const struct promise *promise_of_name(const char *path);

/* Returns the format that the first bytes of an open file show beyond doubt, or NULL. */
const struct format *evident_format(struct source *source);

/* Whether the name or the first bytes of an open file show that it was meant as a profile. */
bool is_evidently_profile(const char *path, struct source *source);

#endif
