/*
 * Collects what a profile reveals about the toolchain that made it, so that the writers can produce
 * a file which that toolchain reads.
 */
#ifndef FORMATS_INSTR_TOOLCHAIN_H
#define FORMATS_INSTR_TOOLCHAIN_H

#include "formats/instr/hashes.h"
#include "formats/shared/format.h"

/* The advice that ends a warning when the release is in doubt. */
#define NAME_THE_RELEASE "give --llvm with the release that will read it"

/* The evidence found so far. Start with it zeroed. */
struct toolchain {
	uint64_t llvm; /* the newest input is from this release or a later one; 0 if unknown */
	unsigned oldest_raw; /* the oldest raw version that the format record names, or 0 */
	struct hash_evidence hashes;
	size_t colon_names, semicolon_names; /* how many static IR functions have each spelling */
};

void toolchain_read_formats(struct toolchain *toolchain, const struct profile *profile);
void toolchain_add_function(struct toolchain *toolchain, const struct record *function);

enum file_form { FORM_INDEXED, FORM_TEXT };

/*
 * Returns the separator, ':' or ';', that the names of static functions must be given (see
 * static-names.h), or 0 to leave the names as they are.
 */
char choose_separator(const struct toolchain *toolchain, const struct write_options *options,
		      enum file_form form);

#endif
