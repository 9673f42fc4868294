#include "program/guard.h"

#include <unistd.h>

#include "coverage/selection.h"
#include "io/file-status.h"
#include "io/output-directory.h"
#include "program/convert.h"
#include "program/evidence.h"
#include "registry/registry.h"
#include "stream/reader.h"
#include "stream/swept.h"

static bool
open_old_output(struct source *old, const char *path)
{
	struct stat status;
	const int fd =
	    stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open_unnoticed(path) : -1;

	return fd >= 0 && source_open_fd(old, fd, path, &(struct error){0}) &&
	       source_decode(old, SNIFF_BYTES, &(struct error){0});
}

const struct format *
format_of_old_output(const char *path)
{
	struct source old = {0};
	const bool is_open = open_old_output(&old, path);
	const struct format *format = is_open ? evident_format(&old) : NULL;

	/* A stream may have lost its marks to awk or to --bare. */
	if (!format && is_open && format_recognize(&old, &(struct error){0}) == &format_stream)
		format = &format_stream;
	source_free(&old);
	return format;
}

bool
is_among_inputs(const char *path, struct operands inputs)
{
	struct stat output, input;

	if (stat(path, &output) != 0 || !S_ISREG(output.st_mode))
		return false;
	for (size_t i = 0; i < MAX(inputs.count, 1); i++) {
		const bool is_named = inputs.count && strcmp(inputs.words[i], "-") != 0;

		if ((is_named ? stat(inputs.words[i], &input) : fstat(STDIN_FILENO, &input)) == 0 &&
		    is_same_file(&input, &output))
			return true;
	}
	return false;
}

const char *
type_promised_at(const char *path)
{
	const struct promise *promise = promise_of_name(path);
	const struct format *old = format_of_old_output(path);

	if (old && old != &format_stream)
		return (old->write || old->write_coverage) && !old->writes_directory ? old->name
										     : "";
	return !promise ? NULL : promise->type ? promise->type : "";
}

bool
guard_original(const char *path, struct error *error)
{
	const struct format *old = format_of_old_output(path);
	struct source source = {0};
	const bool is_program =
	    open_old_output(&source, path) && span_starts(source.bytes, SPAN("\177ELF"));

	source_free(&source);
	return !(is_program || old == &format_raw || old == &format_heap_raw ||
		 old == &format_perf_data) ||
	       fail(error, "%s: will not replace a %s; give -o another name, or use --force", path,
		    is_program		       ? "program"
		    : old == &format_perf_data ? "recording"
					       : "raw profile");
}

bool
guard_report(const char *path, struct operands inputs, const struct format *own,
	     struct error *error)
{
	const struct promise *promise = promise_of_name(path);
	const struct format *old = format_of_old_output(path);

	if (promise && promise->is_profile)
		return fail(error,
			    "%s: will not write a report under the name of a profile; "
			    "give -o another name, or use --force",
			    path);
	if (old ? old != own : is_among_inputs(path, inputs))
		return fail(error,
			    "%s: will not replace %s by a report; "
			    "give -o another name, or use --force",
			    path, old ? "a profile" : "an input");
	return true;
}

static bool
is_tree(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* A tree of .gcda files is known by the list of its files. */
static bool
stat_old_output(const char *path, struct stat *status)
{
	if (stat(path, status) != 0)
		return false;
	if (!S_ISDIR(status->st_mode))
		return S_ISREG(status->st_mode);

	char *list = xformat("%s/" WRITTEN_LIST_PREFIX "gcda", path);
	const bool has_list = stat(list, status) == 0;

	free(list);
	return has_list;
}

bool
guard_against_doubling(const char *path, struct error *error)
{
	struct stat old;

	/* A file that is no profile was refused or passed over, and so added nothing. */
	return !stat_old_output(path, &old) || !swept_has(&old) ||
	       !(is_tree(path) || format_of_old_output(path)) ||
	       fail(error,
		    "%s: it was read with the rest of its directory, so what it holds would be "
		    "counted again; "
		    "remove it, write it elsewhere, or keep a running total with prof-total",
		    path);
}

static enum family
reader_first_family(struct reader *reader)
{
	const struct record *record;

	/* The records are read again in earnest, or were just written, so warnings would repeat. */
	diag_mute_warnings(true);
	reader->stays_on_one_thread = true;
	while ((record = reader_next(reader)) && schema_of(record->type)->counts == COUNTS_NONE &&
	       !(record->type.kind == KIND_SELECTION && span_is(record->key, SELECTION_PATCH)))
		continue;

	const enum family family = record ? schema_of(record->type)->family : FAMILY_NONE;

	reader_free(reader);
	diag_mute_warnings(false);
	return family;
}

enum family
first_family(const char *path)
{
	char *const paths[] = {xstrdup(path)};
	struct error ignored = {0};
	struct reader reader;

	reader_init(&reader, paths, 1, (struct reader_rules){&through_prof_parse, .partial = true},
		    &ignored);

	const enum family family = reader_first_family(&reader);

	free(paths[0]);
	return family;
}

bool
guard_against_emptying(const char *path, struct error *error)
{
	struct stat old;

	if (!stat_old_output(path, &old) || old.st_size == 0)
		return true;
	return !(is_tree(path) ||
		 (format_of_old_output(path) && first_family(path) != FAMILY_NONE)) ||
	       fail(error,
		    "%s: will not replace this profile by one that has no functions; "
		    "remove it first, or use --force",
		    path);
}

bool
guard_against_coverage(const char *path, struct error *error)
{
	const enum family old = format_of_old_output(path) ? first_family(path) : FAMILY_NONE;

	return old == FAMILY_NONE || old == FAMILY_COVERAGE ||
	       fail(error,
		    "%s: will not replace a profile by coverage; give -o another name, or use "
		    "--force",
		    path);
}
