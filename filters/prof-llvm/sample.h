/* llvm-profdata's options for sample profiles, and what they add to a pipeline. */
#ifndef PROF_LLVM_SAMPLE_H
#define PROF_LLVM_SAMPLE_H

#include "commands.h"

struct sample_options {
	bool is_fs, contextless, drop_symbols, lazy_names;
	int fs_pass;
	uint64_t symbol_cutoff, working_set;

	bool compress, md5, split, partial, vtable_types;
	const char *symbols;
	bool merge_cold, trim_cold, merged_base;
	uint64_t depth, size_limit, format_version;
	int layout;

	bool show_symbols, show_sections;
};

#define SAMPLE_DEFAULTS                                                         \
	{                                                                       \
		.contextless = true, .symbol_cutoff = OPTION_UNSET, .depth = 1, \
		.format_version = OPTION_UNSET, .layout = -1                    \
	}

extern const char *const llvm_fs_passes[], *const llvm_layouts[];

/* Rows for a table of options. */
/* clang-format off */
#define SAMPLE_READING_OPTIONS(o) \
	OPT_FLAG(0, "profile-isfs", &(o)->is_fs, "discriminators are flow-sensitive"), \
	OPT_CHOICE(0, "fs-discriminator-pass", "PASS", &(o)->fs_pass, llvm_fs_passes, \
		   "keep their bits only up to this pass"), \
	OPT_FLAG(0, "profile-summary-contextless", &(o)->contextless, \
		 "=false summarises each context apart"), \
	LLVM_NUMBER("profile-symbol-list-cutoff", &(o)->symbol_cutoff, "symbols to read"), \
	/* Only a compiler has a use for these three. */ \
	OPT_FLAG(0, "sample-profile-lazy-load-name-table", &(o)->lazy_names, NULL), \
	LLVM_NUMBER("profile-summary-huge-working-set-size-threshold", &(o)->working_set, NULL), \
	LLVM_NUMBER("profile-summary-large-working-set-size-threshold", &(o)->working_set, NULL)

#define SAMPLE_MERGE_OPTIONS(o) \
	SAMPLE_READING_OPTIONS(o), \
	OPT_FLAG(0, "compress-all-sections", &(o)->compress, "compress an extbinary file"), \
	OPT_FLAG(0, "use-md5", &(o)->md5, "hold its names as their MD5s"), \
	OPT_FLAG(0, "split-layout", &(o)->split, "put its functions without inlinees apart"), \
	OPT_FLAG(0, "gen-partial-profile", &(o)->partial, "mark it as partial"), \
	OPT_FLAG(0, "extbinary-write-vtable-type-prof", &(o)->vtable_types, \
		 "keep its vtable types"), \
	OPT_NUMBER(0, "sample-profile-format-version", "V", &(o)->format_version, 0, UINT64_MAX, \
		   "its version: 103, or 104 for LLVM 23 and later"), \
	OPT_STRING(0, "prof-sym-list", "FILE", &(o)->symbols, "add to its symbol list"), \
	OPT_FLAG(0, "drop-profile-symbol-list", &(o)->drop_symbols, "drop the inputs' lists"), \
	OPT_FLAG(0, "sample-merge-cold-context", &(o)->merge_cold, "fold cold contexts"), \
	OPT_FLAG(0, "sample-trim-cold-context", &(o)->trim_cold, "drop cold contexts"), \
	OPT_NUMBER(0, "sample-frame-depth-for-cold-context", "K", &(o)->depth, 1, UINT32_MAX, \
		   "the frames that folding keeps"), \
	OPT_CHOICE(0, "convert-sample-profile-layout", "LAYOUT", &(o)->layout, llvm_layouts, \
		   "nest contexts, or flatten"), \
	OPT_FLAG(0, "generate-merged-base-profiles", &(o)->merged_base, \
		 "also add nested contexts to their functions"), \
	LLVM_NUMBER("output-size-limit", &(o)->size_limit, "drop cold functions to fit N bytes")

#define SAMPLE_SHOW_OPTIONS(o) \
	SAMPLE_READING_OPTIONS(o), \
	OPT_FLAG(0, "show-prof-sym-list", &(o)->show_symbols, "show the symbol list"), \
	OPT_FLAG(0, "show-sec-info-only", &(o)->show_sections, "show only extbinary's sections")
/* clang-format on */

/* Warns of each option that only extbinary has a use for, and clears it. */
void sample_drop_extbinary_options(struct sample_options *o, enum llvm_encoding encoding);

/* These add words to the stage that reads, writes or shows. */
void sample_parse_words(struct stage *parse, const struct sample_options *o);
void sample_write_words(struct stage *fmt, const struct sample_options *o);
void sample_show_words(struct stage *fmt, const struct sample_options *o);

/* Adds the stages that come after prof-merge, before --function selects and prof-fmt writes. */
void sample_merge_stages(struct pipeline *pipeline, const struct common_options *common,
			 const struct sample_options *o);

/* Adds those that come after the selection; type is what prof-fmt will write. */
void sample_final_stages(struct pipeline *pipeline, const char *type,
			 const struct sample_options *o);

#endif
