/* prof-grep --tests: lists the tests that ran the selected lines, in place of those lines. */
#ifndef PROF_GREP_TESTS_H
#define PROF_GREP_TESTS_H

#include "base/alloc.h"
#include "base/map.h"
#include "io/output.h"
#include "stream/record.h"

/* Starts zeroed. */
struct test_list {
	ARRAY(void *) names; /* each a struct span, as the stream spells it */
	struct map by_name;
	bool has_lines;
	struct arena arena;
};

/* Takes a selected record. It fails if the record ran, but does not say in which tests. */
bool test_list_add(struct test_list *tests, const struct record *record, struct error *error);

void test_list_write(struct test_list *tests, struct output *out);
void test_list_free(struct test_list *tests);

#endif
