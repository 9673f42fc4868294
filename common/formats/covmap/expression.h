/*
 * The counter expressions of one function's map. A region's count is a "term": zero, one of the
 * profile's counters, or the sum or difference of the two terms of an expression.
 */
#ifndef FORMATS_COVMAP_EXPRESSION_H
#define FORMATS_COVMAP_EXPRESSION_H

#include "base/alloc.h"
#include "base/cursor.h"

/* The low two bits of a term. The others are the index of its counter or expression. */
enum { TERM_ZERO, TERM_COUNTER, TERM_SUBTRACT, TERM_ADD, TERM_TAG_BITS = 2, TERM_TAG_MASK = 3 };

struct expression {
	uint64_t operands[2]; /* terms at first, and their values once it is evaluated */
	uint32_t depth;	      /* 0 until it is reached, then UINT32_MAX until it is evaluated */
};

/* Starts zeroed, and keeps its memory from one function to the next. */
struct expressions {
	ARRAY(struct expression) list;
	ARRAY(size_t) pending;
	const uint64_t *counters; /* NULL if the function never ran */
	size_t ncounters;
	bool is_all_zero;    /* so nothing needs to be evaluated */
	bool lacks_counters; /* a term named a counter that the profile does not have */
};

/* Reads the list of a function's expressions. */
bool expressions_read(struct expressions *expressions, struct cursor *c, const uint64_t *counters,
		      size_t ncounters);

/* The value of an expression, modulo 2^64. One that is not sound fails the cursor. */
uint64_t expressions_evaluate(struct expressions *expressions, uint64_t term,
			      const struct cursor *c);

void expressions_free(struct expressions *expressions);

static inline bool
term_is_zero(uint64_t term)
{
	return (term & TERM_TAG_MASK) == TERM_ZERO;
}

static inline bool
term_is_expression(uint64_t term)
{
	return (term & TERM_TAG_MASK) >= TERM_SUBTRACT;
}

/* The value of any other term. */
static inline uint64_t
expressions_counter(struct expressions *expressions, uint64_t term)
{
	if (term_is_zero(term) || !expressions->counters)
		return 0;
	if (term >> TERM_TAG_BITS < expressions->ncounters)
		return expressions->counters[term >> TERM_TAG_BITS];
	expressions->lacks_counters = true;
	return 0;
}

#endif
