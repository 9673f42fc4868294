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

/* Rows for the option tables of the subcommands. */
/* clang-format off */
#define SAMPLE_READING_OPTIONS(o) \
	OPT_FLAG(0, "profile-isfs", &(o)->is_fs, "discriminators are flow-sensitive"), \
	OPT_CHOICE(0, "fs-discriminator-pass", "PASS", &(o)->fs_pass, llvm_fs_passes, \
		   "keep the bits of flow-sensitive discriminators only up to PASS"), \
	OPT_FLAG(0, "profile-summary-contextless", &(o)->contextless, \
		 "with =false, count each context apart in the summary"), \
	LLVM_NUMBER("profile-symbol-list-cutoff", &(o)->symbol_cutoff, \
		    "read at most N symbols of a symbol list"), \
	/* These three affect only a compiler, so they are accepted and ignored. */ \
	OPT_FLAG(0, "sample-profile-lazy-load-name-table", &(o)->lazy_names, NULL), \
	LLVM_NUMBER("profile-summary-huge-working-set-size-threshold", &(o)->working_set, NULL), \
	LLVM_NUMBER("profile-summary-large-working-set-size-threshold", &(o)->working_set, NULL)

#define SAMPLE_MERGE_OPTIONS(o) \
	SAMPLE_READING_OPTIONS(o), \
	OPT_FLAG(0, "compress-all-sections", &(o)->compress, "compress an extbinary file"), \
	OPT_FLAG(0, "use-md5", &(o)->md5, "store names in an extbinary file as MD5s"), \
	OPT_FLAG(0, "split-layout", &(o)->split, \
		 "store functions without inlinees in their own extbinary section"), \
	OPT_FLAG(0, "gen-partial-profile", &(o)->partial, "mark an extbinary file as partial"), \
	OPT_FLAG(0, "extbinary-write-vtable-type-prof", &(o)->vtable_types, \
		 "keep vtable types in an extbinary file"), \
	OPT_NUMBER(0, "sample-profile-format-version", "V", &(o)->format_version, 0, UINT64_MAX, \
		   "write extbinary version V: 103, or 104 for LLVM 23 and later"), \
	OPT_STRING(0, "prof-sym-list", "FILE", &(o)->symbols, \
		   "add the names in FILE to the symbol list"), \
	OPT_FLAG(0, "drop-profile-symbol-list", &(o)->drop_symbols, \
		 "drop the symbol lists of the inputs"), \
	OPT_FLAG(0, "sample-merge-cold-context", &(o)->merge_cold, \
		 "merge each cold context into a shorter one"), \
	OPT_FLAG(0, "sample-trim-cold-context", &(o)->trim_cold, "drop cold contexts"), \
	OPT_NUMBER(0, "sample-frame-depth-for-cold-context", "K", &(o)->depth, 1, UINT32_MAX, \
		   "keep K frames of a cold context when merging it"), \
	OPT_CHOICE(0, "convert-sample-profile-layout", "LAYOUT", &(o)->layout, llvm_layouts, \
		   "turn contexts into nested inlinees, or flatten the profile"), \
	OPT_FLAG(0, "generate-merged-base-profiles", &(o)->merged_base, \
		 "when nesting, also add each context to its function's own profile"), \
	LLVM_NUMBER("output-size-limit", &(o)->size_limit, "drop cold functions to fit N bytes")

#define SAMPLE_SHOW_OPTIONS(o) \
	SAMPLE_READING_OPTIONS(o), \
	OPT_FLAG(0, "show-prof-sym-list", &(o)->show_symbols, "show the symbol list"), \
	OPT_FLAG(0, "show-sec-info-only", &(o)->show_sections, "show only extbinary's sections")
/* clang-format on */

/* Unless the output is extbinary, warns about each option that needs that format, and clears it. */
void sample_drop_extbinary_options(struct sample_options *o, enum llvm_encoding encoding);

/* These add options to the prof-parse stage, or to a prof-fmt stage that writes or shows. */
void sample_add_parse_options(struct stage *parse, const struct sample_options *o);
void sample_add_write_options(struct stage *fmt, const struct sample_options *o);
void sample_add_show_options(struct stage *fmt, const struct sample_options *o);

/* Adds the stages that trim cold contexts and change the layout, if they were asked for. */
void sample_add_reshaping_stages(struct pipeline *pipeline, const struct common_options *common,
				 const struct sample_options *o);

/*
 * Adds the stage for --output-size-limit, if it was given. type is the format that prof-fmt will
 * write, since the size depends on it.
 */
void sample_add_size_limit(struct pipeline *pipeline, const char *type,
			   const struct sample_options *o);

#endif
