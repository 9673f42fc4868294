/* Translates llvm-profdata's options for sample profiles into the filters' options and stages. */
#include "sample.h"

#include <inttypes.h>

const char *const llvm_fs_passes[] = {"PassLast", "Base", "Pass1", "Pass2", "Pass3", NULL};
static const char *const our_fs_passes[] = {NULL, "base", "1", "2", "3"};

enum { LAYOUT_NEST };
const char *const llvm_layouts[] = {"nest", "flat", NULL};

static void
drop_option(bool *is_set, const char *name)
{
	if (*is_set)
		warn_as(PROBLEM_NEEDS_EXTBINARY, name, NULL);
	*is_set = false;
}

void
sample_drop_extbinary_options(struct sample_options *o, enum llvm_encoding encoding)
{
	if (encoding == LLVM_DEFAULT_ENCODING || encoding == LLVM_EXTBINARY)
		return;
	drop_option(&o->compress, "compress-all-section"); /* LLVM's warning spells it so */
	drop_option(&o->md5, "use-md5");
	drop_option(&o->partial, "gen-partial-profile");
	/*
	 * The text format honours this option too: it marks the functions that extbinary would
	 * store apart.
	 */
	if (encoding != LLVM_TEXT)
		drop_option(&o->split, "split-layout");
}

void
sample_add_parse_options(struct stage *parse, const struct sample_options *o)
{
	stage_flag(parse, "--fs", o->is_fs);
	stage_string(parse, "--fs-pass", our_fs_passes[o->fs_pass]);
	if (o->drop_symbols || o->symbol_cutoff == 0)
		stage_word(parse, "--no-symbols");
	else
		stage_number(parse, "--max-symbols", o->symbol_cutoff);
}

void
sample_add_write_options(struct stage *fmt, const struct sample_options *o)
{
	if (o->format_version != OPTION_UNSET && o->format_version != 103 &&
	    o->format_version != 104)
		misuse_as(PROBLEM_SAMPLE_VERSION, "",
			  "--sample-profile-format-version: expected 103 or 104, found %" PRIu64,
			  o->format_version);
	stage_number(fmt, "--extbinary-version", o->format_version);
	stage_flag(fmt, "--compress", o->compress);
	stage_flag(fmt, "--md5", o->md5);
	stage_flag(fmt, "--split", o->split);
	stage_flag(fmt, "--mark-partial", o->partial);
	stage_flag(fmt, "--vtable-types", o->vtable_types);
	stage_string(fmt, "--symbols", o->symbols && *o->symbols ? o->symbols : NULL);
	stage_flag(fmt, "--context-summary", !o->contextless);
}

void
sample_add_show_options(struct stage *fmt, const struct sample_options *o)
{
	stage_flag(fmt, "--symbol-list", o->show_symbols);
	stage_flag(fmt, "--sections", o->show_sections);
	stage_flag(fmt, "--context-summary", !o->contextless);
}

static void
add_trim(struct pipeline *pipeline, const struct common_options *common,
	 const struct sample_options *o)
{
	struct stage *trim = pipeline_add(pipeline, "prof-trim-cold");

	stage_word(trim, "--first");
	stage_word(trim, "--abbreviate");
	stage_word(trim, "--contexts-only");
	stage_flag(trim, "--drop", o->trim_cold);
	stage_flag(trim, "--merge", o->merge_cold);
	stage_number(trim, "--depth", o->merge_cold && o->depth > 1 ? o->depth : OPTION_UNSET);
	stage_number(trim, "--cold-count", common->cold_count);
	stage_number(trim, "--cold-cutoff", common->cold_cutoff);
	stage_flag(trim, "--context-summary", !o->contextless);
}

void
sample_add_reshaping_stages(struct pipeline *pipeline, const struct common_options *common,
			    const struct sample_options *o)
{
	if (o->merge_cold || o->trim_cold)
		add_trim(pipeline, common, o);
	if (o->layout < 0)
		return;

	struct stage *layout = pipeline_add(pipeline, "prof-layout");

	stage_word(layout, "--first");
	stage_word(layout, "--abbreviate");
	stage_flag(layout, "--merged-base", o->merged_base && o->layout == LAYOUT_NEST);
	stage_word(layout, llvm_layouts[o->layout]);
}

void
sample_add_size_limit(struct pipeline *pipeline, const char *type, const struct sample_options *o)
{
	if (o->size_limit == 0)
		return;

	struct stage *trim = pipeline_add(pipeline, "prof-trim-cold");

	stage_word(trim, "--first");
	stage_word(trim, "--abbreviate");
	stage_string(trim, "--kind", "sample");
	stage_number(trim, "--size", o->size_limit);
	stage_string(trim, "-t", type);
	sample_add_write_options(trim, o);
}
