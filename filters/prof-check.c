/* prof-check - say whether each profile or stream is sound, and if not, where */
#include <inttypes.h>

#include "base/bounds.h"
#include "filter/filter.h"
#include "filter/inputs.h"
#include "formats/format.h"
#include "io/progress.h"

/* Only a bad file is known to be of no use. */
enum verdict { OK, BAD, MIXED, UNREAD };

static const char *const verdict_words[] = {"ok", "bad", "mixed", "unread"};

struct result {
	const char *path, *reason;
	bool is_file; /* as against a pipe or a device, which rm must not be given */
	enum verdict verdict;
	const struct format *format;
	uint64_t version;
	struct mix mix;
};

struct inspection {
	struct result *result;
	struct error error; /* of the records, as against that of the reader */
};

static void
inspect(void *context, struct record *record)
{
	struct inspection *i = context;

	mix_add(&i->result->mix, record, &i->error);
	if (record_has_counters(record) && record_heat(record) > LIMIT_RAW_COUNTER)
		error_set(&i->error, "%.*s: expected a count of at most 2^56, found %" PRIu64,
			  SPAN_BRIEF(record->name), record_heat(record));
}

static void
check_file(struct result *result, struct source *source, const struct read_options *options,
	   struct arena *arena)
{
	struct inspection inspection = {.result = result};
	struct error error = {0};
	struct recurring salvaged = {0};
	struct import import = {.source = source,
				.options = options,
				.sink = {inspect, &inspection},
				.error = &error,
				.salvaged = &salvaged};

	result->format = import_open(&import, result->path);
	if (result->format)
		import_read(&import, result->format);
	if (failed(&error) || failed(&inspection.error)) {
		result->verdict = error.is_elsewhere ? UNREAD : BAD;
		result->reason =
		    arena_string(arena, span_of((failed(&error) ? error : inspection.error).text));
	}
	result->version = import.version;
	source_close(source);
}

/* Why two sound files do not belong in one merge, if they do not. */
static bool
agree(const struct result *a, const struct result *b, struct error *error)
{
	struct mix mix = a->mix;

	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
		if (!mix_add_type(&mix, b->mix.types[family], error))
			return false;
	return a->format != &format_raw || b->format != &format_raw || a->version == b->version ||
	       fail(error,
		    "raw versions %" PRIu64 " and %" PRIu64 " come from different toolchains",
		    a->version, b->version);
}

/* Boyer and Moore's vote: if most sound files agree, it finds one of them; a raw one if it can. */
static const struct result *
find_typical(const struct result *results, size_t count)
{
	const struct result *typical = NULL;
	size_t lead = 0;

	for (const struct result *r = results; r < results + count; r++) {
		struct error error = {0};

		if (r->verdict != OK || !r->mix.families)
			continue;
		if (lead && !agree(typical, r, &error)) {
			lead--;
			continue;
		}
		if (lead++ == 0 || (typical->format != &format_raw && r->format == &format_raw))
			typical = r;
	}
	return typical;
}

static void
mark_strays(struct result *results, size_t count, struct arena *arena)
{
	const struct result *typical = find_typical(results, count);

	for (struct result *r = results; typical && r < results + count; r++) {
		struct error error = {0};

		if (r->verdict != OK || agree(typical, r, &error))
			continue;
		error_prefix(&error, "unlike %s", typical->path);
		r->verdict = MIXED;
		r->reason = arena_string(arena, span_of(error.text));
	}
}

/* Control bytes become octal. In a path, blanks and quotes get the backslash that xargs wants. */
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

/* So that xargs gives a command exactly this path, and not as an option. */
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

int
main(int argc, char *argv[])
{
	struct filter filter = {.bare = true};
	struct inputs inputs = {0};
	struct read_options reading = {.verify = true};
	bool only_bad = false, with_nul = false, all_sound = true;
	const struct option options[] = {
	    OPTION_LISTS(&inputs),
	    OPT_FLAG('l', "list-bad", &only_bad, "only list the paths of the bad files"),
	    OPT_FLAG('0', "null", &with_nul, "the same, unescaped and each ended by a NUL"),
	    BINARY_OPTIONS(&reading.memory),
	    OPTION_OUTPUT(&filter),
	    OPT_END,
	};
	const struct program program = {
	    "prof-check", "[options] [file | directory ...]",
	    "Say whether each profile or stream is sound, and if not, where.", options,
	    DIALECT_POSIX};
	struct operands operands = options_parse(&program, argc, argv);
	struct source source = {0};

	inputs.keeps_missing = true;
	if (filter_start(&filter, operands))
		inputs_gather(&inputs, operands, &filter.error);

	const size_t count = failed(&filter.error) ? 0 : inputs.files.len;
	struct result *results = arena_array(&inputs.arena, count, sizeof *results);

	progress_start(); /* even for a terminal, since nothing is written until the end */
	progress_expect_files(count);
	for (size_t i = 0; i < count; i++) {
		results[i].path = inputs.files.items[i].path;
		results[i].is_file = inputs.files.items[i].is_file;
		check_file(&results[i], &source, &reading, &inputs.arena);
		progress_count_file();
	}
	mark_strays(results, count, &inputs.arena);
	for (const struct result *r = results; r < results + count; r++) {
		all_sound = all_sound && r->verdict == OK;
		if (!only_bad && !with_nul)
			put_result(&filter.out.buf, r);
		else if (r->verdict == BAD && r->is_file)
			put_operand(&filter.out.buf, r->path, with_nul);
	}
	source_free(&source);
	inputs_free(&inputs);
	memory_read_options_free(&reading.memory);
	return filter_finish(&filter) || !all_sound ? EXIT_FAILURE : EXIT_SUCCESS;
}
