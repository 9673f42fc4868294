/*
 * GCC's AutoFDO format, which is made of little-endian numbers of 32 and 64 bits and stores no
 * totals. Each compiler reads exactly one version:
 *
 *	*704	LLVM		strings are padded to words, and their lengths count words
 *	1	GCC 11 or older	the same
 *	2	GCC 12 to 15	string lengths count bytes
 *	3	GCC 16		adds a summary, the source file of each name, and the time at
 *				which each function was first sampled
 */
#ifndef FORMATS_SAMPLE_GCC_H
#define FORMATS_SAMPLE_GCC_H

#include <stdbool.h>
#include <stdint.h>

#include "base/span.h"

#define GCC_MAGIC "adcg"

/*
 * GCC 12 divides by zero if it vectorises a loop in which a block has a count of 0, and takes 1 for
 * just as cold. This flag on a stream's format record has the versions before 3 write 0 as 1.
 */
#define GCC_NO_ZEROS_FLAG "gcc-no-zeros"

/* The tags of the sections, in the order in which a file has them. */
#define GCC_SUMMARY UINT32_C(0xa8000000)
#define GCC_NAMES UINT32_C(0xaa000000)
#define GCC_FUNCTIONS UINT32_C(0xac000000)
#define GCC_MODULES UINT32_C(0xae000000)

/* The file number of a name whose source file is unknown. GCC then matches it in any file. */
#define GCC_NO_FILE UINT32_MAX

enum { GCC_WORD_BYTES = 4, GCC_CALL_HISTOGRAM = 7, GCC_DISCRIMINATOR_MAX = 0xffff };

struct gcc_version {
	unsigned number;	   /* as users name it */
	uint32_t word;		   /* as the header has it */
	const char *flag;	   /* on the format record of a stream read from it, or NULL */
	unsigned first_release;	   /* of the GCCs that read it; 0 if none does */
	unsigned string_unit;	   /* the bytes that one unit of a string's length stands for */
	bool has_sources;	   /* the summary, source files and times of version 3 */
	bool drops_discriminators; /* some of the compilers that read it do */
	bool numbers_copies;	   /* those compilers do, in the discriminators of their DWARF */
};

/* From the oldest to the newest. */
enum { GCC_VERSIONS = 4 };
extern const struct gcc_version gcc_versions[GCC_VERSIONS];

/*
 * The version that a compiler reads, by its name in DWARF, such as "GNU C17 12.2.0 -O2". NULL if
 * that is no GCC.
 */
const struct gcc_version *gcc_version_for_producer(struct span producer);

#endif
