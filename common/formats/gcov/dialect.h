/*
 * What .gcda and .gcno files have in common. Each is a header and then records, all in 32-bit words
 * of the target's byte order. A record is a tag, a length and data.
 */
#ifndef FORMATS_GCOV_DIALECT_H
#define FORMATS_GCOV_DIALECT_H

#include "base/cursor.h"
#include "gcov/build.h"

#define GCDA_MAGIC UINT32_C(0x67636461)
#define GCNO_MAGIC UINT32_C(0x67636e6f)
#define GCFN_MAGIC UINT32_C(0x6763666e) /* before the path of each file in a stream of them */

/*
 * A tree of whole multiples (see gcov/fraction.h) must not forget its weight. So after the end of
 * each file, where no other reader looks, come this word, the billionths that undo the multiples,
 * and a CRC of all before, by which they are void once a program has added to the file. They are
 * little-endian.
 */
#define GCDA_TRAILER "prof"
enum { GCDA_TRAILER_BYTES = 16 };

#define GCOV_TAG_FUNCTION UINT32_C(0x01000000)
#define GCOV_TAG_BLOCKS UINT32_C(0x01410000)
#define GCOV_TAG_ARCS UINT32_C(0x01430000)
#define GCOV_TAG_LINES UINT32_C(0x01450000)
#define GCOV_TAG_COUNTERS(kind) (UINT32_C(0x01a10000) + ((uint32_t)(kind) << 17))
#define GCOV_TAG_OBJECT_SUMMARY UINT32_C(0xa1000000)
#define GCOV_TAG_PROGRAM_SUMMARY UINT32_C(0xa3000000) /* before GCC 9 */

/*
 * The flags of a gcov-file record. clang's runtime puts the summary last, and the Linux kernel and
 * firmware write none. Only libgcov's dialect is sure to be read by a program that unpacks zeros.
 */
#define GCOV_FLAG_BIG_ENDIAN "big-endian"
#define GCOV_FLAG_CLANG "clang"
#define GCOV_FLAG_NO_SUMMARY "no-summary"

/* The kinds of counter are numbered from 0, which is the arcs. */
enum { GCOV_COUNTER_KINDS = 10 };

/* The tag of the fields that hold each kind. The arcs are a record's counts, and have none. */
extern const enum tag gcov_counter_tags[GCOV_COUNTER_KINDS];

static inline bool
gcov_kind_has_sites(unsigned kind)
{
	return gcov_counter_tags[kind] == TAG_TOPN || gcov_counter_tags[kind] == TAG_INDIRECT;
}

/* The bytes in one unit of a length. */
static inline unsigned
gcov_length_unit(unsigned release)
{
	return release < 12 ? 4 : 1;
}

/* Whether a file starts with this magic number, in either byte order. */
bool gcov_has_magic(struct span head, uint32_t magic);

/* Reads the header as far as both kinds of file have it, and sets the cursor's byte order. */
bool gcov_read_header(struct cursor *c, uint32_t magic, struct gcov_build *build);

#endif
