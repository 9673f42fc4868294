/* The table of LLVM releases, and the ways to search it. */
#include "formats/shared/releases.h"

#include "base/compiler.h"

struct release {
	unsigned number;
	unsigned raw, indexed; /* the versions that it writes */
	unsigned new_features;
};

/* The row for 3 is LLVM 3.8. A release after the last row is taken to be like the last. */
/* clang-format off */
static const struct release releases[] = {
	/* LLVM raw indexed */
	{ 3,  2,  3, 0},
	{ 4,  4,  4, 0},
	{ 5,  4,  4, 0},
	{ 6,  4,  5, 0},
	{ 7,  4,  5, 0},
	{ 8,  4,  5, 0},
	{ 9,  4,  5, 0},
	{10,  5,  5, 0},
	{11,  5,  6, 0},
	{12,  5,  7, 0},
	{13,  7,  7, 0},
	{14,  8,  7, LLVM_ENTRY_COVERAGE | LLVM_SAMPLE_METADATA},
	{15,  8,  8, 0},
	{16,  8,  9, 0},
	{17,  8, 10, LLVM_BLOCK_COVERAGE},
	{18,  9, 11, LLVM_SEMICOLON_NAMES},
	{19, 10, 12, LLVM_TEXT_BYTE_FLAG | LLVM_HEAP_SECTION_2 | LLVM_MCDC_BY_PATHS},
	{20, 10, 12, LLVM_LOOP_ENTRIES},
	{21, 10, 12, LLVM_HEAP_SECTION_4},
	{22, 10, 13, LLVM_SHORT_HASHES | LLVM_SAMPLE_VTABLES | LLVM_RAW_HEAP_5},
	{23, 11, 14, 0},
};
/* clang-format on */

static const struct release *const newest = &releases[COUNT_OF(releases) - 1];

unsigned
llvm_first_with(enum llvm_feature feature)
{
	const struct release *release = releases;

	while (release < newest && !(release->new_features & feature))
		release++;
	return release->number;
}

unsigned
llvm_first_of_raw(unsigned version)
{
	const struct release *release = releases;

	while (release < newest && release->raw < version)
		release++;
	return release->number;
}

unsigned
llvm_last_of_raw(unsigned version)
{
	const struct release *release = newest;

	while (release > releases && release->raw > version)
		release--;
	/* A version that lived only between two releases belongs to the later one. */
	return MAX(release->number, llvm_first_of_raw(version));
}

unsigned
llvm_of_indexed(unsigned version)
{
	const struct release *release = releases;

	while (release < newest && release->indexed < version)
		release++;
	return release->number;
}

unsigned
indexed_of_llvm(uint64_t llvm)
{
	const struct release *release = newest;

	while (release > releases && release->number > llvm)
		release--;
	return release->indexed;
}
