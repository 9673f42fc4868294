/* What a profile tells of the toolchain that made it, and so which file to write for it. */
#ifndef FORMATS_INSTR_TOOLCHAIN_H
#define FORMATS_INSTR_TOOLCHAIN_H

#include "formats/instr/hashes.h"
#include "formats/shared/format.h"

/* Starts zeroed. */
struct toolchain {
	uint64_t llvm; /* the newest input is from this release or a later one; 0 if unknown */
	unsigned oldest_raw; /* the oldest raw version that the format record names, or 0 */
	struct hash_evidence hashes;
	size_t colon_names, semicolon_names; /* of the static functions in an IR profile */
};

void toolchain_read_formats(struct toolchain *toolchain, const struct profile *profile);
void toolchain_add_function(struct toolchain *toolchain, const struct record *function);

enum file_form { FORM_INDEXED, FORM_TEXT };

/* The separator that static functions must be given, or 0 to leave their names as they are. */
char choose_separator(const struct toolchain *toolchain, const struct write_options *options,
		      enum file_form form);

struct contents;

/* Warns of what the version loses, and of any doubt that the user's compiler can use it. */
bool choose_indexed_version(const struct contents *contents, const struct write_options *options,
			    unsigned *version, struct error *error);

#endif
