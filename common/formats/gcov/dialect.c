#include "formats/gcov/dialect.h"

#include <inttypes.h>

/* The version that clang wrote until release 18. It is the oldest whose dialect is known here. */
#define VERSION_408 UINT32_C(0x3430382a)

const enum tag gcov_counter_tags[GCOV_COUNTER_KINDS] = {
    TAG_COUNT,	 TAG_INTERVAL, TAG_POW2, TAG_TOPN,	 TAG_INDIRECT,
    TAG_AVERAGE, TAG_IOR,      TAG_TIME, TAG_CONDITIONS, TAG_PATHS,
};

bool
gcov_has_magic(struct span head, uint32_t magic)
{
	return head.len >= 4 &&
	       (load32(head.ptr, false) == magic || load32(head.ptr, true) == magic);
}

bool
gcov_read_header(struct cursor *c, uint32_t magic, struct gcov_build *build)
{
	const struct cursor start = *c;
	const struct span found = cur_span(c, 4);

	if (!gcov_has_magic(found, magic)) {
		return cur_fail(&start, "expected the magic number of a %s file",
				magic == GCDA_MAGIC ? ".gcda" : ".gcno");
	}
	c->big_endian = load32(found.ptr, true) == magic;

	const struct cursor at_version = *c;

	*build = (struct gcov_build){.version = cur_u32(c)};

	const unsigned release = gcov_release(build->version);

	if (!release)
		return cur_fail(&at_version, "expected a version of GCC, found %#" PRIx32,
				build->version);
	if (release > GCC_NEWEST || (release < GCC_OLDEST && build->version != VERSION_408))
		return cur_unsupported(&at_version,
				       "unsupported version: expected GCC %d to %d, found GCC %u",
				       GCC_OLDEST, GCC_NEWEST, release);
	build->stamp = cur_u32(c);
	if (release >= 12)
		build->checksum = cur_u32(c);
	return cur_ok(c);
}
