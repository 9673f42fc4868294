/* prof-check - say whether each profile or stream is sound, and if not, where */
#include <inttypes.h>

#include "base/bounds.h"
#include "coverage/decision-field.h"
#include "coverage/function-record.h"
#include "io/progress.h"
#include "program/evidence.h"
#include "program/filter.h"
#include "program/input-facts.h"
#include "program/inputs.h"
#include "registry/registry.h"

/*
 * BAD means damaged. MIXED means sound, but unlike the other files. UNREAD means that the file
 * could not be judged. Only a BAD file is known to be safe to delete.
 */
enum verdict { OK, BAD, MIXED, UNREAD };

static const char *const verdict_words[] = {"ok", "bad", "mixed", "unread"};

struct result {
	const char *path, *reason;
	bool is_file;	 /* a regular file; pipes and devices are never listed for rm */
	bool is_foreign; /* nothing shows that it was meant as a profile */
	enum verdict verdict;
	const struct format *format;
	uint64_t version;
	struct input_facts facts;
};

struct check {
	struct inputs inputs;
	struct read_options reading;
	bool only_bad, with_nul, profiles_only;

	struct source source;
	struct result *results;
	size_t count;
};

struct inspection {
	struct result *result;
	bool has_function;
	struct error error; /* a fault found in the records, rather than by the reader */
};

static void
inspect(void *context, struct record *record)
{
	struct inspection *i = context;

	input_facts_add(&i->result->facts, record, &i->error);
	i->has_function = i->has_function || schema_of(record->type)->counts != COUNTS_NONE;
	if (record_has_counters(record) && record_heat(record) > LIMIT_RAW_COUNTER)
		error_set(&i->error, "%.*s: expected a count of at most 2^56, found %" PRIu64,
			  SPAN_BRIEF(record->name), record_heat(record));
	if (record->type.kind == KIND_FUNCTION)
		function_record_check(record, &i->error);
	else if (record_is_coverage(record))
		decision_fields_check(record, &i->error);
}

static void
check_file(struct check *check, struct result *result)
{
	struct inspection inspection = {.result = result};
	struct error error = {0};
	struct recurring salvaged = {0};
	struct import import = {.source = &check->source,
				.options = &check->reading,
				.sink = {inspect, &inspection},
				.error = &error,
				.salvaged = &salvaged};

	result->format = import_open(&import, result->path);
	result->is_foreign =
	    !error.is_elsewhere && !is_evidently_profile(result->path, &check->source);
	if (result->format)
		import_read(&import, result->format);
	result->version = import.version;
	source_close(&check->source);
	if ((failed(&error) || failed(&inspection.error)) && result->is_foreign &&
	    check->profiles_only) {
		buf_free(&result->facts.build_ids);
		*result = (struct result){result->path, "in no known format", .verdict = UNREAD};
	} else if (failed(&error) || failed(&inspection.error)) {
		result->verdict = error.is_elsewhere ? UNREAD : BAD;
		result->reason =
		    arena_string(&check->inputs.arena,
				 span_of((failed(&error) ? error : inspection.error).text));
	} else if (!inspection.has_function) {
		result->reason = "it holds no function";
	}
}

/* A property, such as the raw version, on which sound files must agree to belong in one merge. */
struct trait {
	bool (*applies_to)(const struct result *r);
	bool (*agree)(const struct result *a, const struct result *b, struct error *why_not);
};

static bool
has_type(const struct result *r)
{
	return r->verdict == OK && r->facts.mix.families;
}

static bool
has_counters(const struct result *r)
{
	return has_type(r) && r->facts.mix.families & FAMILY_BIT(FAMILY_INSTR);
}

static bool
types_agree(const struct result *a, const struct result *b, struct error *why_not)
{
	struct mix mix = a->facts.mix;

	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
		if (!mix_add_type(&mix, b->facts.mix.types[family], why_not))
			return false;
	return true;
}

static bool
has_raw_version(const struct result *r)
{
	return r->verdict == OK && r->format == &format_raw;
}

static bool
versions_agree(const struct result *a, const struct result *b, struct error *why_not)
{
	return a->version == b->version ||
	       fail(why_not,
		    "raw versions %" PRIu64 " and %" PRIu64 " come from different toolchains",
		    a->version, b->version);
}

/* Files that agree with each other, and the first of them. */
struct party {
	const struct result *first;
	size_t size;
};

/* Returns the first file of the largest party, or NULL. Of equal parties, the earliest wins. */
static const struct result *
find_typical(const struct check *check, struct trait trait)
{
	ARRAY(struct party) parties = {0};
	struct party largest = {0};

	for (const struct result *r = check->results; r < check->results + check->count; r++) {
		struct error ignored = {0};
		size_t at = 0;

		if (!trait.applies_to(r))
			continue;
		while (at < parties.len && !trait.agree(parties.items[at].first, r, &ignored))
			at++;
		if (at == parties.len)
			*ARRAY_PUSH(parties) = (struct party){r, 0};
		parties.items[at].size++;
	}
	for (size_t i = 0; i < parties.len; i++)
		if (parties.items[i].size > largest.size)
			largest = parties.items[i];
	free(parties.items);
	return largest.first;
}

static void
mark_mixed(struct check *check, struct trait trait)
{
	const struct result *typical = find_typical(check, trait);

	for (struct result *r = check->results; typical && r < check->results + check->count; r++) {
		struct error error = {0};

		if (!trait.applies_to(r) || trait.agree(typical, r, &error))
			continue;
		error_prefix(&error, "unlike %s", typical->path);
		r->verdict = MIXED;
		r->reason = arena_string(&check->inputs.arena, span_of(error.text));
	}
}

/* The sound files that have one list of build ids. */
struct build {
	struct span ids;
	const char *first_path;
	size_t files;
};

/*
 * Several programs may well share a profile, so this is only a notice. Builds of one program add
 * up too, but the functions that changed between them are then in the sum twice.
 */
static void
tell_of_builds(struct check *check)
{
	enum { BUILDS_SHOWN = 5 };
	ARRAY(struct build *) builds = {0};
	struct map by_ids = {0};

	for (const struct result *r = check->results; r < check->results + check->count; r++) {
		const struct span ids = buf_view(&r->facts.build_ids);
		struct build *build = map_get_text(&by_ids, ids);

		if (!ids.len)
			continue;
		if (!build) {
			build = *ARRAY_PUSH(builds) = arena_copy(
			    &check->inputs.arena, &(struct build){ids, r->path, 0}, sizeof *build);
			map_put_text(&by_ids, build);
		}
		build->files++;
	}
	if (builds.len > 1)
		inform("mixed builds: the files come from %zu builds or programs; if some are old, "
		       "prof-grep --fits drops what the current build cannot use",
		       builds.len);
	for (size_t i = 0; builds.len > 1 && i < MIN(builds.len, BUILDS_SHOWN); i++)
		inform("build id %.*s: %zu of the files, such as %s",
		       SPAN_BRIEF(builds.items[i]->ids), builds.items[i]->files,
		       builds.items[i]->first_path);
	free(builds.items);
	map_free(&by_ids);
}

static void
check_all(struct check *check)
{
	const struct input *files = check->inputs.files.items;
	const size_t count = check->inputs.files.len;

	check->results = arena_array(&check->inputs.arena, count, sizeof *check->results);
	progress_start(); /* on a terminal too, since nothing is written until the end */
	progress_expect_files(count);
	for (size_t i = 0; i < count; i++) {
		if (!input_is_passed_over(&files[i])) {
			struct result *result = &check->results[check->count++];

			*result = (struct result){files[i].path, .is_file = files[i].is_file};
			check_file(check, result);
		}
		progress_count_file();
	}
	/* A heap profile agrees with counters of any type, so those vote by themselves first. */
	mark_mixed(check, (struct trait){has_counters, types_agree});
	mark_mixed(check, (struct trait){has_type, types_agree});
	mark_mixed(check, (struct trait){has_raw_version, versions_agree});
}

/* Appends text with control bytes in octal, and a backslash before each character of quoted. */
static void
put_escaped(struct buf *out, const char *text, const char *quoted)
{
	for (; *text; text++) {
		if ((unsigned char)*text < ' ' || *text == 0x7f)
			buf_printf(out, "\\%03o", (unsigned)*text);
		else
			buf_printf(out, strchr(quoted, *text) ? "\\%c" : "%c", *text);
	}
}

/* Appends a path, escaped so that xargs passes it on exactly, and not as an option. */
static void
put_operand(struct buf *out, const char *path, bool with_nul)
{
	if (*path == '-')
		buf_puts(out, "./");
	for (; *path; path++) {
		if (!with_nul && strchr(" '\"\\\t\n\v\f\r", *path))
			buf_putc(out, '\\');
		buf_putc(out, *path);
	}
	buf_putc(out, with_nul ? '\0' : '\n');
}

static void
put_result(struct buf *out, const struct result *r)
{
	put_escaped(out, r->path, " '\"\\");
	buf_printf(out, "\t%s\t%s", verdict_words[r->verdict], r->format ? r->format->name : "-");
	buf_printf(out, r->version ? "\t%" PRIu64 : "\t-", r->version);
	if (r->reason) {
		buf_putc(out, '\t');
		put_escaped(out, r->reason, "");
	}
	buf_putc(out, '\n');
}

/* Appends the report, or the list of bad files. Returns whether every file is ok. */
static bool
put_results(struct buf *out, const struct check *check)
{
	struct recurring foreign = {.what = "listed files in no known format"};
	bool all_ok = true;

	for (const struct result *r = check->results; r < check->results + check->count; r++) {
		all_ok = all_ok && r->verdict == OK;
		if (!check->only_bad && !check->with_nul) {
			put_result(out, r);
		} else if (r->verdict == BAD && r->is_file) {
			put_operand(out, r->path, check->with_nul);
			if (r->is_foreign)
				warn_recurring(&foreign,
					       "%s: listed, but may be no profile; -p spares it",
					       r->path);
		}
	}
	recurring_finish(&foreign);
	return all_ok;
}

int
main(int argc, char *argv[])
{
	struct filter filter = {.product = PRODUCT_REPORT};
	struct check check = {.inputs.keeps_missing = true, .reading.verify = true};
	const struct option options[] = {
	    OPTION_LISTS(&check.inputs),
	    OPT_FLAG('l', "list-bad", &check.only_bad, "only list the paths of the bad files"),
	    OPT_FLAG('0', "null", &check.with_nul,
		     "only list the bad files, each ended by a NUL, for xargs -0"),
	    OPT_FLAG('p', "profiles-only", &check.profiles_only,
		     "call a file unread, not bad, if it may never have been a profile"),
	    BINARY_OPTIONS(check.reading.binaries),
	    OPTION_OUTPUT(&filter),
	    OPT_END,
	};
	const struct program program = {
	    "prof-check", "[options] [file | directory ...]",
	    "Say whether each profile or stream is sound, and if not, where.", options,
	    DIALECT_POSIX};
	struct operands operands = filter_parse(&filter, &program, argc, argv);
	bool all_ok = false;

	if (filter_start(&filter, operands) &&
	    inputs_gather(&check.inputs, operands, &filter.error)) {
		check_all(&check);
		all_ok = put_results(&filter.out.buf, &check);
		if (all_ok)
			tell_of_builds(&check);
		if (check.count == 0)
			error_set(&filter.error,
				  "the directories hold only .gcno files, and no profile");
	}
	for (size_t i = 0; i < check.count; i++)
		buf_free(&check.results[i].facts.build_ids);
	source_free(&check.source);
	inputs_free(&check.inputs);
	binaries_free(check.reading.binaries);
	return filter_finish(&filter) == EXIT_SUCCESS && all_ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
