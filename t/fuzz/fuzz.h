/* What libFuzzer calls, and what the harnesses share. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "base/alloc.h"
#include "base/hash.h"
#include "codec/checksum.h"
#include "io/source.h"

/* An input that is not for this target, and must not enter its corpus. */
enum { INPUT_UNWANTED = -1 };

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Options come from a hash of the input, so that seeds and findings are ordinary files. */
static inline unsigned
choose(uint64_t *dice, unsigned ways)
{
	return (unsigned)(random_next(dice) % ways);
}

static inline bool
one_in(uint64_t *dice, unsigned ways)
{
	return choose(dice, ways) == 0;
}

/* Holds a copy of the bytes, with no more room after them than a source promises. */
static inline struct source
source_over(struct span bytes)
{
	struct buf store = {.data = xmalloc(bytes.len + 1), .cap = bytes.len + 1};

	buf_put(&store, bytes);
	return (struct source){.name = "input",
			       .bytes = buf_view(&store),
			       .at_end = true,
			       .bytes_read = bytes.len,
			       .store = store};
}

#endif
