/* Collects evidence of a profile's toolchain, and chooses how to spell static functions. */
#include "formats/instr/toolchain.h"

#include "formats/instr/flags.h"
#include "formats/instr/static-names.h"

void
toolchain_read_formats(struct toolchain *toolchain, const struct profile *profile)
{
	const struct record *format = profile_format(profile, FAMILY_INSTR);

	toolchain->llvm = MAX(record_value(format, TAG_LLVM),
			      record_value(profile_format(profile, FAMILY_HEAP), TAG_LLVM));
	toolchain->oldest_raw = oldest_raw_version(format);
}

void
toolchain_add_function(struct toolchain *toolchain, const struct record *function)
{
	if (function->type.kind == KIND_FE) {
		hash_evidence_add(&toolchain->hashes, function->name, function->hash);
		return;
	}

	const char *separator = static_name_separator(function->name);

	if (separator && *separator == ':')
		toolchain->colon_names++;
	else if (separator)
		toolchain->semicolon_names++;
}

static bool
has_both_spellings(const struct toolchain *toolchain)
{
	return toolchain->colon_names && toolchain->semicolon_names;
}

char
choose_separator(const struct toolchain *toolchain, const struct write_options *options,
		 enum file_form form)
{
	const bool is_as_llvm = like_llvm.keeps_static_spellings && !toolchain->oldest_raw;
	const uint64_t llvm = options->llvm || !options->instr.version
				  ? options->llvm
				  : llvm_of_indexed((unsigned)options->instr.version);

	if (llvm && !llvm_has(llvm, LLVM_SEMICOLON_NAMES))
		return toolchain->semicolon_names ? ':' : 0;
	/*
	 * A semicolon needs a new compiler anyway, so both spellings are summed under it. Only
	 * llvm-profdata's own way keeps them apart: in text, and if no release is named.
	 */
	if (has_both_spellings(toolchain) && like_llvm.keeps_static_spellings &&
	    (!llvm || (is_as_llvm && form == FORM_TEXT))) {
		warn("static functions are named both FILE:NAME, as before LLVM %u, and FILE;NAME, "
		     "and the two are not summed%s",
		     llvm_first_with(LLVM_SEMICOLON_NAMES), llvm ? "" : "; " NAME_THE_RELEASE);
		return 0;
	}
	if (has_both_spellings(toolchain))
		return ';';
	/* llvm-profdata keeps a colon, since a newer clang looks for that spelling too. */
	if (is_as_llvm)
		return 0;
	return llvm && toolchain->colon_names ? ';' : 0;
}
