/* prof-grep - select records by the names of their functions */
#include <inttypes.h>

#include "base/diag.h"
#include "demangled.h"
#include "erase.h"
#include "fits.h"
#include "formats/sample/writer.h"
#include "lines.h"
#include "stream/name.h"
#include "stream/path.h"

struct selection {
	struct matcher matcher;
	bool invert, deep;
	struct buf context;
};

/*
 * Returns a record's context as LLVM prints it. For an inlined frame, that is the context of the
 * function that it is inlined into.
 */
static struct span
context_text(struct buf *text, const struct record *record)
{
	struct span rest = record->key;

	text->len = 0;
	for (struct step step; path_pop(&rest, &step);)
		if (step.mark)
			put_caller(text, step);
	name_decode(text, record->name);
	return buf_view(text);
}

static bool
matches(struct selection *s, const struct record *record)
{
	for (uint32_t i = 0; s->deep && i < record->nfields; i++)
		if (matches_field(&s->matcher, &record->fields[i]))
			return true;
	if (s->deep)
		return matches_path(&s->matcher, record);
	if (like_llvm.matches_fewer_names && record->type.kind == KIND_CONTEXT &&
	    !name_is_hashed(record->name))
		return matches_text(&s->matcher, context_text(&s->context, record));
	return matches_record(&s->matcher, record);
}

static bool
is_inlined(const struct record *record)
{
	struct span key = record->key;
	struct step step;

	return record_has_samples(record) && path_pop(&key, &step) && !step.mark;
}

static void
select_records(struct filter *filter, struct selection *s)
{
	uint64_t functions = 0, dropped = 0;
	struct type dropped_type = {0};

	for (const struct record *record; (record = filter_next(filter));) {
		/*
		 * Records without counts always pass. With --first so do heap records, which LLVM
		 * never filters.
		 */
		bool is_fact = schema_of(record->type)->counts == COUNTS_NONE ||
			       (like_llvm.matches_fewer_names && record->type.kind == KIND_HEAP);
		bool is_kept = is_fact || matches(s, record) != s->invert;

		/* The name of a line is its file, so -v also takes a file out of a patch. */
		if (is_fact && s->invert &&
		    (record->type.kind == KIND_CHANGED || record->type.kind == KIND_UNBUILT))
			is_kept = !matches_name(&s->matcher, record->key);
		if (is_kept)
			filter_pass(filter);
		else
			dropped_type = record->type;
		if (like_llvm.reports && !is_fact && !is_inlined(record)) {
			functions++;
			dropped += !is_kept;
		}
	}
	if (schema_of(dropped_type)->family == FAMILY_COVERAGE)
		write_names_fact(&filter->out);
	if (like_llvm.reports && !failed(&filter->error))
		inform("%" PRIu64 " of %" PRIu64 " functions in the original profile are filtered.",
		       dropped, functions);
}

static bool
add_listed_pattern(void *matcher, struct span line, struct error *error)
{
	return matcher_add(matcher, line, error);
}

static void
add_patterns(struct matcher *matcher, string_list *patterns, struct operands *operands,
	     bool has_files)
{
	struct error error = {0};

	if (!patterns->len && !has_files) {
		if (operands->count-- == 0)
			misuse("no pattern given");
		*ARRAY_PUSH(*patterns) = *operands->words++;
	}
	for (size_t i = 0; i < patterns->len; i++)
		if (!matcher_add(matcher, span_of(patterns->items[i]), &error))
			misuse("%s", error.text);
	free(patterns->items);
}

/* The options for patterns are those that come before --fits in the table. */
static void
check_no_pattern_options(const struct option *options)
{
	for (; strcmp(options->name, "fits") != 0; options++)
		if (option_was_given(options))
			misuse("--%s is for patterns, which do not go with --fits or the options "
			       "for coverage; use a second prof-grep",
			       options->name);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {0};
	struct selection s = {0};
	struct report_write_options names = {0};
	struct demangled demangled = {0};
	struct line_selection lines = {0};
	string_list patterns = {0}, files = {0};
	const char *current = NULL;
	const struct option options[] = {
	    OPT_LIST('e', "regexp", "PATTERN", &patterns,
		     "match the extended regular expression PATTERN"),
	    OPT_LIST('f', "file", "FILE", &files, "read patterns from FILE, one to a line"),
	    OPT_FLAG('F', "fixed-strings", &s.matcher.fixed, "patterns are plain text"),
	    OPT_FLAG('x', "whole-name", &s.matcher.whole, "a pattern must match the whole name"),
	    OPT_FLAG('i', "ignore-case", &s.matcher.ignore_case,
		     "ignore the case of ASCII letters"),
	    OPT_FLAG('v', "invert-match", &s.invert, "keep what does not match"),
	    OPT_FLAG(0, "deep", &s.deep, "look at inlined copies, callers and call targets too"),
	    OPT_AS_LLVM(
		"first",
		"as llvm-profdata does, match a context's whole text and count what is dropped"),
	    DEMANGLE_OPTIONS(&names),
	    OPT_STRING(0, "fits", "PROFILE", &current,
		       "keep what the build that PROFILE came from can use"),
	    LINE_SELECTION_OPTIONS(&lines),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-grep", "[options] pattern [stream ...]",
					"Select records by the names of their functions.", options,
					DIALECT_POSIX};
	struct operands inputs = filter_parse(&filter, &program, argc, argv);

	if (current || selects_lines(&lines))
		check_no_pattern_options(options);
	if (current && selects_lines(&lines))
		misuse("--fits is for profiles, and does not go with the options for coverage");
	if (selects_lines(&lines))
		return select_lines(&filter, &lines, inputs);
	if (current) {
		refuse_shared_input(current, "profile of --fits", inputs);
		filter.rules.refuses_coverage = true;
		filter_start(&filter, inputs);
		select_fitting(&filter, current);
		return filter_finish(&filter);
	}
	if (like_llvm.matches_fewer_names && chosen_demangler(&names))
		misuse("--first matches mangled names, as LLVM does, so it cannot demangle");
	add_patterns(&s.matcher, &patterns, &inputs, files.len > 0);
	filter_start(&filter, inputs);
	for (size_t i = 0; i < files.len && !failed(&filter.error); i++)
		read_list(files.items[i], add_listed_pattern, &s.matcher, &filter.error);
	if (chosen_demangler(&names) && !failed(&filter.error)) {
		demangle_input(&demangled, &filter, chosen_demangler(&names));
		s.matcher.labels = &demangled.labels;
	}
	if (s.deep && s.invert)
		erase_everywhere(&filter, &s.matcher);
	else
		select_records(&filter, &s);
	free(files.items);
	matcher_free(&s.matcher);
	buf_free(&s.context);

	const int status = filter_finish(&filter);

	demangled_free(&demangled);
	return status;
}
