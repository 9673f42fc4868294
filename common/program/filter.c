/* The start and finish of a filter: opens its output, and commits or discards it at the end. */
#include "program/filter.h"

#include "base/diag.h"
#include "io/output-directory.h"
#include "io/process.h"
#include "io/progress.h"
#include "program/guard.h"
#include "program/sweep.h"
#include "stream/swept.h"

/* A drop-in watches its own stages, and its last one must print only what LLVM's tool would. */
static bool
may_feed_a_filter(const struct filter *filter)
{
	return output_is_standard(filter->output_path) &&
	       (filter->product == PRODUCT_STREAM || (filter->is_readable && !like_llvm.messages));
}

struct operands
filter_parse(struct filter *filter, const struct program *program, int argc, char *argv[])
{
	/* The parser moves the operands to the front of argv. */
	static ARRAY(char *) typed;

	for (int i = 0; i <= argc; i++)
		*ARRAY_PUSH(typed) = argv[i];
	filter->command_line = typed.items;
	filter->rules.converter = &through_prof_parse;
	diag_set_program(program->name);
	failure_line_prepare(may_feed_a_filter(filter) ? program->name : NULL);
	return options_parse(program, argc, argv);
}

/* Appends the command line without its -o, whose value points into one of the words. */
static void
put_command_without_output(struct buf *out, const struct filter *filter)
{
	buf_puts(out, diag_program());
	for (char *const *word = filter->command_line; word && *++word;) {
		const bool is_option = word[1] == filter->output_path;
		const size_t len = strlen(*word),
			     value = is_option ? 0 : strlen(filter->output_path);

		if (!is_option && (len <= value || *word + len - value != filter->output_path)) {
			buf_putc(out, ' ');
			put_shell_word(out, *word);
		} else if ((*word)[1] != '-' && len - value > 2) {
			buf_printf(out, " %.*s", (int)(len - value - 1), *word); /* the -s of -so */
		}
		word += is_option;
	}
}

static void
refuse_stream_if_misnamed(const struct filter *filter)
{
	const char *type = type_promised_at(filter->output_path);
	static struct buf pipeline;

	if (!type)
		return;
	if (!*type)
		misuse("%s is no place for a stream, which only prof reads; give -o another name",
		       filter->output_path);
	put_command_without_output(&pipeline, filter);
	buf_printf(&pipeline, " | prof-fmt -t %s -o ", type);
	put_shell_word(&pipeline, filter->output_path);
	misuse("%s is no place for a stream, which only prof reads; use: %s", filter->output_path,
	       buf_string(&pipeline));
}

static bool
is_guarded(const struct filter *filter)
{
	return !output_is_standard(filter->output_path) && !filter->force;
}

static bool
open_output(struct filter *filter, struct operands inputs, struct error *error)
{
	const char *path = filter->output_path;

	if (filter->tree_type) {
		filter->directory = output_directory_start(
		    path, filter->tree_type, filter->product == PRODUCT_PROFILE, error);
		return filter->directory != NULL;
	}
	if (is_guarded(filter) && !guard_original(path, error))
		return false;
	if (is_guarded(filter) && filter->product == PRODUCT_STREAM)
		refuse_stream_if_misnamed(filter);
	if (is_guarded(filter) && filter->product == PRODUCT_REPORT &&
	    !guard_report(path, inputs, filter->format, error))
		return false;
	/* Two jobs that each add to one file would otherwise lose one of the additions. */
	filter->out.takes_turns |= !output_is_standard(path) && is_among_inputs(path, inputs);
	return output_open(&filter->out, path, error);
}

bool
filter_add_output(struct filter *filter, struct filter *further, struct operands inputs)
{
	further->force = filter->force;
	further->next_output = filter->next_output;
	filter->next_output = further;
	if (may_feed_a_filter(further))
		failure_line_prepare(diag_program());
	if (failed(&filter->error) || !open_output(further, inputs, &filter->error))
		return false;
	if (output_is_terminal(&further->out))
		progress_stop();
	return true;
}

bool
report_open(struct filter *filter, struct output *out, const char *path)
{
	return (output_is_standard(path) || filter->force ||
		guard_report(path, (struct operands){0}, NULL, &filter->error)) &&
	       output_open(out, path, &filter->error);
}

static bool
writes_marks(const struct filter *filter)
{
	return filter->product == PRODUCT_STREAM && !filter->bare;
}

bool
filter_start(struct filter *filter, struct operands inputs)
{
	failure_line_prepare(may_feed_a_filter(filter) ? diag_program() : NULL);
	if (filter->abbreviates && !writes_marks(filter))
		misuse("--abbreviate is only for a stream that has its marks");
	filter->frames =
	    (struct frame_output){.out = &filter->out, .abbreviates = filter->abbreviates};
	if (is_guarded(filter))
		sweep_if_globbed(inputs, true);
	reader_init(&filter->in, inputs.words, inputs.count, filter->rules, &filter->error);
	if (failed(&filter->error) || !open_output(filter, inputs, &filter->error))
		return false;
	if (!output_is_terminal(&filter->out))
		progress_start();
	if (writes_marks(filter))
		(filter->abbreviates ? write_abbreviated_mark : write_open_mark)(&filter->out);
	return true;
}

static bool
may_replace_stream(struct filter *filter)
{
	output_flush(&filter->out);
	if (!filter->out.replaces_file || output_failed(&filter->out))
		return true;

	const enum family family = first_family(filter->out.temp.path);

	return family == FAMILY_NONE
		   ? guard_against_emptying(filter->output_path, &filter->error)
		   : family != FAMILY_COVERAGE ||
			 guard_against_coverage(filter->output_path, &filter->error);
}

static bool
may_replace_output(struct filter *filter, struct error *error)
{
	if (!is_guarded(filter) || (filter->tree_type && filter->product == PRODUCT_REPORT))
		return true;
	if (!guard_against_doubling(filter->output_path, error))
		return false;
	if (filter->product == PRODUCT_STREAM)
		return may_replace_stream(filter);
	return !filter->is_empty || guard_against_emptying(filter->output_path, error);
}

/* Whatever can be known to fail is tried for every output before the first is replaced. */
static void
commit_outputs(struct filter *first, struct error *error)
{
	for (struct filter *f = first; f && !failed(error) && may_replace_output(f, error);
	     f = f->next_output) {
		output_flush(&f->out);
		if (output_failed(&f->out))
			output_commit(&f->out, error); /* this only reports the failure */
	}
	for (struct filter *f = first; f && !failed(error); f = f->next_output) {
		output_directory_finish(f->directory, error);
		f->directory = NULL;
	}
	for (struct filter *f = first; f && !failed(error); f = f->next_output)
		if (!f->tree_type)
			output_commit(&f->out, error);
}

int
filter_finish(struct filter *filter)
{
	struct error *error = &filter->error;

	progress_stop();
	reader_free(&filter->in);
	frame_output_free(&filter->frames);
	if (!failed(error) && writes_marks(filter)) {
		swept_write_comment(&filter->out);
		write_close_mark(&filter->out);
	}
	if (!filter->keeps_old_output)
		commit_outputs(filter, error);
	/* A file may lie in a directory that was made for another output, so files go first. */
	for (struct filter *f = filter; f; f = f->next_output)
		output_discard(&f->out);
	for (struct filter *f = filter; f; f = f->next_output)
		output_directory_finish(f->directory, error);
	if (!failed(error)) {
		failure_line_prepare(NULL);
		return EXIT_SUCCESS;
	}
	complain_of(error);
	failure_line_write();
	return EXIT_FAILURE;
}

uint64_t
llvm_from_environment(void)
{
	const char *text = getenv("PROF_LLVM");
	uint64_t release = 0;

	if (text && *text && (!parse_decimal(span_of(text), &release) || release == 0))
		misuse("PROF_LLVM: expected a release of LLVM such as 19, found '%s'", text);
	return release;
}
