/*
 * The writer's side of the abbreviated spelling, in which a name is spelled out once and is then
 * referred to by its number. prof-stream(5) describes it; stream/scan.c reads it.
 */
#ifndef STREAM_ABBREVIATE_H
#define STREAM_ABBREVIATE_H

#include "io/output.h"
#include "stream/marks.h"
#include "stream/name-pool.h"
#include "stream/writer.h"

/* Numbers the names of one pool for one output. Set out, and zero count. */
struct abbreviator {
	struct output *out; /* or NULL, for a stream that is spelled out in full */
	uint32_t count;
};

#define NO_ABBREVIATOR ((struct abbreviator){0})

enum { REFERENCE_MAX = sizeof NAME_REFERENCE - 1 + DECIMAL_MAX }; /* bytes in a reference */

/* Writes the line that gives a name the next number. */
void abbreviator_define(struct abbreviator *abbreviator, struct pooled_name *name);

/*
 * Prints the reference to a pooled name, and returns its end. If the name has no number yet, its
 * definition is written to the output first.
 */
static inline char *
print_reference(char *to, struct abbreviator *abbreviator, struct span name)
{
	struct pooled_name *pooled = pooled_name_of(name);

	if (!pooled->abbreviation)
		abbreviator_define(abbreviator, pooled);
	memcpy(to, NAME_REFERENCE, sizeof NAME_REFERENCE - 1);
	return print_decimal(to + sizeof NAME_REFERENCE - 1, pooled->abbreviation);
}

#endif
