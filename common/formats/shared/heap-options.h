/* The options of prof-parse and prof-fmt that concern heap profiles. */
#ifndef FORMATS_SHARED_HEAP_OPTIONS_H
#define FORMATS_SHARED_HEAP_OPTIONS_H

#include "base/options.h"

struct heap_read_options {
	bool ordered, probes;
};

enum heap_schema { HEAP_SCHEMA_AUTO, HEAP_SCHEMA_BRIEF, HEAP_SCHEMA_FULL };

extern const char *const heap_schema_words[];

struct heap_write_options {
	uint64_t version;     /* 0 chooses one */
	int schema;	      /* enum heap_schema */
	uint64_t random_seed; /* for --random-hotness; 0 if it is not given */
};

/* Rows for a table of options. The structs start zeroed. */
/* clang-format off */
#define HEAP_READ_OPTIONS(o) \
	OPT_FLAG(0, "heap-order", &(o)->ordered, "record the order of each file's heap entries"), \
	OPT_FLAG(0, "probes", &(o)->probes, "list the counters that a program's debug info has")
#define HEAP_WRITE_OPTIONS(o) \
	OPT_NUMBER(0, "heap-version", "N", &(o)->version, 2, 4, "the version of the heap section"), \
	OPT_CHOICE(0, "heap-schema", "WHICH", &(o)->schema, heap_schema_words, \
		   "the numbers to keep of an allocation context"), \
	OPT_NUMBER(0, "random-hotness", "SEED", &(o)->random_seed, 1, UINT64_MAX, \
		   "make contexts cold or not at random, to test a compiler")
/* clang-format on */

#endif
