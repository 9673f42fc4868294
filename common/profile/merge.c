/*
 * Sums records in a table, spills it to sorted runs when it outgrows its memory, and emits the
 * result in canonical order.
 */
#include "profile/merge.h"

#include "profile/rules.h"
#include "profile/run-spellings.h"
#include "stream/name.h"

static void
warn_of_overflow(struct merge *merge, const char *source, struct span name, const char *words)
{
	warn_recurring(&merge->overflows, "%s%s%.*s: %s", source ? source : "", source ? ": " : "",
		       SPAN_BRIEF(name), words);
}

static void
add_to_table(struct merge *merge, struct record *record, const char *source)
{
	if (!table_add(&merge->table, record, source))
		warn_of_overflow(merge, source, record->name, overflow_words(record));
}

static void
respell(struct merge *merge)
{
	if (!table_respell(&merge->table))
		warn_of_overflow(merge, NULL, SPAN("a name and its MD5"), "counter overflow");
}

/*
 * Writes the table as a sorted run, and empties it. Every shape is kept, in order of arrival,
 * because only the final merge can choose among them.
 */
static void
write_run(struct merge *merge, struct output *out)
{
	struct table *table = &merge->table;

	table_sort(table);
	for (size_t i = 0; i < table->entries.len; i++) {
		struct entry *entry = table->entries.items[i];

		record_order_fields(&entry->total.record, !entry->total.is_sum);
		write_record(out, &entry->total.record);
	}
	table_clear(table);
}

static bool
spill(struct merge *merge, struct error *error)
{
	struct output out = {0};

	merge->spilled_hashed_names |= merge->table.may_hold_hashed_names;
	if (!runs_begin(&merge->runs, &out, error))
		return false;
	write_run(merge, &out);
	return runs_end(&merge->runs, &out, error);
}

static void
emit_table(struct merge *merge)
{
	struct table *table = &merge->table;

	respell(merge);
	table_sort(table);
	for (size_t start = 0, count; start < table->entries.len; start += count) {
		struct entry **group = table->entries.items + start;

		if (start + LOOK_AHEAD < table->entries.len)
			prefetch_bytes(group[LOOK_AHEAD], table->usual_size);
		for (count = 1; start + count < table->entries.len; count++)
			if (!span_equal(group[count]->identity, group[0]->identity))
				break;

		size_t kept = shapes_resolve(&merge->shapes, group, count, &table->arena);

		for (size_t i = 0; i < kept; i++) {
			struct record *record = &group[i]->total.record;

			if (merge->rules.shapes != SHAPES_ALL && !record_is_fact(record) &&
			    !rules_of(record->type)->keeps_own_suffixes)
				record->type.suffixes =
				    merge->mix.types[schema_of(record->type)->family].suffixes;
			sink_emit(merge->sink, record);
		}
	}
}

static void
note_path(const char *paths[2], const char *path)
{
	if (paths[0] != path)
		paths[paths[0] != NULL] = path;
}

static bool
check_sorted_record(void *context, struct record *record, const char *path, struct error *error)
{
	struct merge *merge = context;
	unsigned spellings = key_spellings(record);

	if (spellings & SPELLED_HASHED)
		note_path(merge->hashed_in, path);
	if (spellings & SPELLED_REAL)
		note_path(merge->real_in, path);
	/* Within one canonical stream, a hashed name is known to have no spelling. */
	if (merge->hashed_in[0] && merge->real_in[0] &&
	    (merge->hashed_in[0] != merge->real_in[0] || merge->hashed_in[1] || merge->real_in[1]))
		return fail(error, "-m cannot match names with their MD5s: leave out -m, or pass "
				   "the inputs through prof-remap --md5");
	return mix_add(&merge->mix, record, error);
}

static void
add_from_run(void *context, struct record *record, const char *path)
{
	struct merge *merge = context;
	const uint32_t nfields = record->nfields;

	spellings_apply(&merge->spellings, record, &merge->table.arena);
	add_to_table(merge, record, path);
	/* Two spellings of a target were added up, so ties go as in any sum. */
	merge->table.last->total.is_sum |= record->nfields < nfields;
}

static bool
end_group(void *context, struct output *out, struct error *error)
{
	struct merge *merge = context;

	if (out) {
		write_run(merge, out);
		return !output_failed(out) || fail(error, "cannot write a temporary file: %s: %s",
						   out->name, strerror(out->write_errno));
	}
	emit_table(merge);
	table_clear(&merge->table);
	return true;
}

void
merge_init(struct merge *merge, struct merge_rules rules)
{
	*merge =
	    (struct merge){.rules = rules,
			   .table.keeps_pseudo_counters = rules.shapes == SHAPES_FIRST,
			   .overflows = OVERFLOW_WARNINGS,
			   .runs.visitor = {check_sorted_record, add_from_run, end_group, merge}};
	shapes_init(&merge->shapes, rules.shapes, &merge->overflows);
}

static void
begin_source(struct merge *merge, struct span path)
{
	if (merge->mix.families && merge->first_source.len == 0)
		buf_put(&merge->first_source, buf_view(&merge->source));
	span_skip(&path, SPAN("(sum) ")); /* a sum of files is named after the first */
	merge->source.len = 0;
	name_decode(&merge->source, path);
	buf_string(&merge->source);
}

/* Names the file whose records do not mix, and the file that set the type of the profile. */
static bool
blame_sources(const struct merge *merge, struct error *error)
{
	if (merge->source.len == 0)
		return false;
	if (!like_llvm.messages)
		return fail_at(error, "from %s", merge->source.data);
	if (merge->first_source.len)
		error_prefix(error, "it differs from %.*s", (int)merge->first_source.len,
			     merge->first_source.data);
	error_in_file(error, merge->source.data);
	return false;
}

bool
merge_add(struct merge *merge, struct record *record, struct error *error)
{
	struct span path;

	if (record->type.kind == KIND_COMMENT) {
		if (comment_is(record, "source", &path))
			begin_source(merge, path);
		return true;
	}
	if (!mix_add(&merge->mix, record, error))
		return blame_sources(merge, error);
	if (merge->rules.shapes != SHAPES_ALL && !rules_of(record->type)->keeps_own_suffixes)
		record->type.suffixes = 0;
	add_to_table(merge, record, merge->source.data);
	return !merge->rules.memory || table_size(&merge->table) <= merge->rules.memory ||
	       spill(merge, error);
}

bool
merge_read(struct merge *merge, struct reader *reader)
{
	for (struct record *record; (record = reader_next(reader));)
		if (!merge_add(merge, record, reader->error))
			return reader_blame(reader);
	return !failed(reader->error);
}

bool
merge_add_sorted(struct merge *merge, char *path, struct reader_rules rules, struct error *error)
{
	merge->runs.rules = rules;
	return runs_add_path(&merge->runs, path, error);
}

static bool
add_to_merge(void *merge, struct record *record, struct error *error)
{
	return merge_add(merge, record, error);
}

static bool
finish_merge(void *merge, struct sink sink, struct error *error)
{
	return merge_finish(merge, sink, error);
}

/* Finds the real names of the MD5s in the spilled runs, with a second merge as scratch space. */
static bool
find_spellings(struct merge *merge, struct error *error)
{
	struct merge uses;

	merge_init(&uses, (struct merge_rules){.memory = merge->rules.memory});

	const bool ok =
	    find_spellings_in_runs(&merge->spellings, &merge->runs, merge->rules.memory,
				   (struct summer){add_to_merge, finish_merge, &uses}, error);

	merge_free(&uses);
	return ok;
}

bool
merge_finish(struct merge *merge, struct sink sink, struct error *error)
{
	merge->sink = sink;
	if (merge->runs.list.len == 0) {
		emit_table(merge);
		return true;
	}
	return (merge->table.entries.len == 0 || spill(merge, error)) &&
	       (!merge->spilled_hashed_names || find_spellings(merge, error)) &&
	       runs_finish(&merge->runs, error);
}

void
merge_free(struct merge *merge)
{
	recurring_finish(&merge->overflows);
	shapes_free(&merge->shapes);
	runs_free(&merge->runs);
	spellings_free(&merge->spellings);
	table_free(&merge->table);
	buf_free(&merge->source);
	buf_free(&merge->first_source);
}
