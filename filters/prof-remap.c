/* prof-remap - rename functions wherever they appear, or turn names into MD5s and back */
#include "base/diag.h"
#include "base/map.h"
#include "coverage/path-prefix.h"
#include "io/process.h"
#include "program/filter.h"
#include "stream/name.h"

struct renaming {
	struct span from, to;
	struct span rule; /* the line as the user wrote it */
	const char *path; /* of the file that has the line */
	bool has_matched;
};

struct remap {
	struct map by_name, by_id;	    /* the renamings, by old name and by its MD5 */
	ARRAY(struct renaming *) renamings; /* in the order of the files */
	bool renames_files;		    /* some rule is for a source file */
	const char *path;		    /* of the list that is being read */
	struct map spellings;		    /* the names from --names, by their MD5 */
	struct path_prefix *prefixes;
	size_t nprefixes;
	struct buf raw_path, moved_path;
	bool to_md5;
	struct recurring left_behind;
	const struct record *record;
	struct arena lasting, line;
};

/*
 * Copies a name from a --map or --names file into the stream's spelling. Those files hold unescaped
 * names, except that an MD5 is written as in the stream.
 */
static bool
keep_name(struct remap *r, struct span word, struct span *name, struct error *error)
{
	word = arena_span(&r->lasting, word);
	return (name_is_hashed(word) ? name_canonical : name_import)(&r->lasting, word, name,
								     error);
}

/* A static function is named FILE;NAME or FILE:NAME, so "FILE;" or "FILE:" stands for a file. */
static bool
is_file_prefix(struct span name)
{
	return span_ends(name, SPAN(";")) || span_ends(name, SPAN(":"));
}

/*
 * Splits a rule into its two names. If it has more than two words, a name must contain blanks, and
 * then the line is read with a shell's quotes and backslashes.
 */
static bool
split_rule(struct remap *r, struct span line, struct span names[2])
{
	struct span rest = line;
	struct buf word = {0};
	size_t count = 0;

	names[0] = span_cut_word(&rest);
	names[1] = span_cut_word(&rest);
	/* A backslash keeps a name that starts with # from making its line a comment. */
	if (span_starts(names[0], SPAN("\\#")))
		names[0] = span_after(names[0], 1);
	if (!rest.len || like_llvm.matches_fewer_names)
		return names[1].len && !rest.len;
	for (; cut_shell_word(&line, &word); count++)
		names[count % 2] = arena_span(&r->lasting, buf_view(&word));
	buf_free(&word);
	return count == 2 && names[0].len && names[1].len;
}

static bool
add_renaming(void *context, struct span line, struct error *error)
{
	struct remap *r = context;
	struct renaming *renaming = arena_alloc(&r->lasting, sizeof *renaming);
	struct span names[2];

	*renaming = (struct renaming){.rule = arena_span(&r->lasting, line), .path = r->path};
	if (!split_rule(r, line, names))
		return fail_as(error, PROBLEM_REMAPPING_LINE,
			       "expected an old name and a new one, found '%.*s'",
			       SPAN_BRIEF(line));
	if (!keep_name(r, names[0], &renaming->from, error) ||
	    !keep_name(r, names[1], &renaming->to, error))
		return false;
	/* If two lines rename one name, the first wins. */
	if (!map_get_id(&r->by_id, name_id(renaming->from))) {
		map_put_text(&r->by_name, renaming);
		map_put_id(&r->by_id, name_id(renaming->from), renaming);
		*ARRAY_PUSH(r->renamings) = renaming;
		r->renames_files |=
		    !like_llvm.matches_fewer_names && is_file_prefix(renaming->from);
	}
	return true;
}

static bool
add_spelling(void *context, struct span line, struct error *error)
{
	struct remap *r = context;
	struct span *name = arena_alloc(&r->lasting, sizeof *name);

	if (!keep_name(r, line, name, error))
		return false;
	map_set_id(&r->spellings, name_id(*name), name);
	return true;
}

/* Applies the rule for a static function's source file, if there is one. */
static struct span
rename_file(struct remap *r, struct span name)
{
	for (struct span file = {name.ptr, 1}; file.len < name.len; file.len++) {
		struct renaming *renaming =
		    is_file_prefix(file) ? map_get_text(&r->by_name, file) : NULL;

		if (!renaming || !is_file_prefix(renaming->to))
			continue;

		const struct span symbol = span_after(name, file.len);
		char *renamed = arena_alloc(&r->line, renaming->to.len + symbol.len);

		memcpy(renamed, renaming->to.ptr, renaming->to.len);
		memcpy(renamed + renaming->to.len, symbol.ptr, symbol.len);
		renaming->has_matched = true;
		return (struct span){renamed, renaming->to.len + symbol.len};
	}
	return name;
}

/* A rule for the function itself comes before one for its file. */
static struct span
apply_rules(struct remap *r, struct span name)
{
	struct renaming *renaming = name_is_hashed(name) ? map_get_id(&r->by_id, name_id(name))
							 : map_get_text(&r->by_name, name);

	if (!renaming)
		return r->renames_files ? rename_file(r, name) : name;
	renaming->has_matched = true;
	return renaming->to;
}

/*
 * In a function record every name but the first is a path. In a line, only the first is, and in
 * GCC's records it starts with one.
 */
static bool
is_source_path(const struct record *record, struct span name, enum name_role role)
{
	return (record_is_coverage(record) || record_is_gcov(record)) && role == NAME_IN_KEY &&
	       (record->type.kind != KIND_FUNCTION || name.ptr != record->name.ptr);
}

static struct span
move_path(struct remap *r, struct span name)
{
	r->moved_path.len = 0;
	if (!path_prefix_apply(r->prefixes, r->nprefixes, name_raw(&r->raw_path, name),
			       &r->moved_path))
		return name;
	return name_spell(&r->line, arena_span(&r->line, buf_view(&r->moved_path)));
}

static struct span
rename_one(void *context, struct span name, enum name_role role)
{
	struct remap *r = context;
	const struct span *spelled =
	    name_is_hashed(name) ? map_get_id(&r->spellings, name_id(name)) : NULL;
	/* LLVM renames an instrumented function, but not the values and traces that point to it. */
	const bool is_exempt = like_llvm.matches_fewer_names &&
			       schema_of(r->record->type)->family == FAMILY_INSTR &&
			       (role == NAME_IN_FIELD || record_is_fact(r->record));

	if (r->nprefixes && is_source_path(r->record, name, role))
		name = move_path(r, name);
	if (spelled)
		name = *spelled;
	if (r->by_name.len && !is_exempt)
		name = apply_rules(r, name);
	else if (is_exempt && map_get_text(&r->by_name, name))
		warn_recurring(&r->left_behind,
			       "%.*s: a call target or trace keeps the old name, as in LLVM",
			       SPAN_BRIEF(name));
	/* --md5 leaves a symbol list's names alone, as an extbinary file of MD5s does. */
	return r->to_md5 && r->record->type.kind != KIND_SYMBOL
		   ? name_of_id(&r->line, name_id(name))
		   : name;
}

/* A .gcda file goes where its functions do, so its path is renamed as part of such a name. */
static void
rename_gcda_file(struct remap *r, struct record *record)
{
	const struct span no_function = SPAN(":0");
	char *text = arena_alloc(&r->line, record->key.len + no_function.len);

	memcpy(text, record->key.ptr, record->key.len);
	memcpy(text + record->key.len, no_function.ptr, no_function.len);

	const struct span renamed =
	    rename_one(r, (struct span){text, record->key.len + no_function.len}, NAME_IN_KEY);

	if (span_ends(renamed, no_function))
		record->key = (struct span){renamed.ptr, renamed.len - no_function.len};
}

/* GCC finds a function by its number, so a new name alone would not bring the counts to it. */
static bool
rename_record(struct remap *r, struct record *record, struct error *error)
{
	const struct field *name = record_is_gcov(record) ? record_field(record, TAG_NAME) : NULL;

	if (name && map_get_text(&r->by_name, name->text))
		return fail(error,
			    "%.*s: GCC knows a function by its number; write a rule for %.*s",
			    SPAN_BRIEF(name->text), SPAN_BRIEF(record->name));
	if (record->type.kind != KIND_GCOV_FILE)
		return record_map_names(record, &r->line, rename_one, r);
	rename_gcda_file(r, record);
	return true;
}

static void
read_lists(const string_list *paths, bool (*take)(void *, struct span, struct error *),
	   struct remap *r, struct error *error)
{
	for (size_t i = 0; i < paths->len && !failed(error); i++) {
		r->path = paths->items[i];
		read_list(r->path, take, r, error);
	}
	free(paths->items);
}

/* prof-llvm is silent here, because it prints only the warnings that llvm-profdata does. */
static void
warn_of_unmatched_rules(const struct remap *r)
{
	struct recurring unmatched = {.what = "rules that matched nothing"};

	for (size_t i = 0; i < r->renamings.len && !like_llvm.messages; i++) {
		const struct renaming *renaming = r->renamings.items[i];

		if (!renaming->has_matched)
			warn_recurring(&unmatched, "%s: the rule '%.*s' matched nothing",
				       input_name(renaming->path), SPAN_BRIEF(renaming->rule));
	}
	for (size_t i = 0; i < r->nprefixes; i++)
		if (!r->prefixes[i].has_matched)
			warn_recurring(&unmatched, "no source path starts with the prefix '%.*s'",
				       SPAN_BRIEF(r->prefixes[i].from));
	recurring_finish(&unmatched);
}

static void
parse_prefixes(struct remap *r, const string_list *words)
{
	r->nprefixes = words->len;
	r->prefixes = arena_array(&r->lasting, words->len, sizeof *r->prefixes);
	for (size_t i = 0; i < words->len; i++)
		if (!path_prefix_parse(&r->prefixes[i], span_of(words->items[i])))
			misuse("--prefix: expected OLD=NEW, found '%s'", words->items[i]);
	free(words->items);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {0};
	struct remap r = {.left_behind = {.what = "old names that stay",
					  .advice = "prof-remap without --first renames them too"}};
	string_list maps = {0}, names = {0}, prefixes = {0};
	const struct option options[] = {
	    OPT_LIST('r', "map", "FILE", &maps,
		     "rename functions by the \"OLD NEW\" lines of FILE"),
	    OPT_LIST(0, "names", "FILE", &names, "turn MD5s back into the names listed in FILE"),
	    OPT_LIST(0, "prefix", "OLD=NEW", &prefixes,
		     "move source files or .gcda files from directory OLD to NEW"),
	    OPT_FLAG(0, "md5", &r.to_md5, "replace every name by its MD5"),
	    OPT_AS_LLVM("first", "as LLVM does, rename nothing in value profiles and traces"),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-remap", "[options] [stream ...]",
					"Rename functions, or turn names into MD5s and back.",
					options, DIALECT_POSIX};
	struct operands inputs = filter_parse(&filter, &program, argc, argv);

	parse_prefixes(&r, &prefixes);
	if (!maps.len && !names.len && !r.nprefixes && !r.to_md5)
		misuse("give --map, --names, --prefix or --md5");
	filter.rules.refuses_coverage = r.to_md5;
	filter_start(&filter, inputs);
	read_lists(&maps, add_renaming, &r, &filter.error);
	read_lists(&names, add_spelling, &r, &filter.error);
	for (struct record *record; (r.record = record = filter_next(&filter));) {
		arena_reset(&r.line);
		if (rename_record(&r, record, &filter.error))
			write_record(&filter.out, record);
		else
			filter_pass(&filter);
	}
	recurring_finish(&r.left_behind);
	if (!failed(&filter.error))
		warn_of_unmatched_rules(&r);
	free(r.renamings.items);
	map_free(&r.by_name);
	map_free(&r.by_id);
	map_free(&r.spellings);
	buf_free(&r.raw_path);
	buf_free(&r.moved_path);
	arena_free(&r.lasting);
	arena_free(&r.line);
	return filter_finish(&filter);
}
