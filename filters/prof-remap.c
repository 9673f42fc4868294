/* prof-remap - rename functions wherever they appear, or turn names into MD5s and back */
#include "base/diag.h"
#include "base/map.h"
#include "filter/filter.h"
#include "stream/name.h"

struct renaming {
	struct span from, to;
};

struct remap {
	struct map by_name, by_id; /* the renamings, by old name and by its MD5 */
	struct map spellings;	   /* the names from --names, by their MD5 */
	bool to_md5, first;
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

static bool
add_renaming(void *context, struct span line, struct error *error)
{
	struct remap *r = context;
	struct renaming *renaming = arena_alloc(&r->lasting, sizeof *renaming);
	struct span rest = line, from = span_cut_word(&rest), to = span_cut_word(&rest);

	if (to.len == 0 || rest.len)
		return fail_as(error, PROBLEM_REMAPPING_LINE,
			       "expected an old name and a new one, found '%.*s'",
			       SPAN_BRIEF(line));
	if (!keep_name(r, from, &renaming->from, error) || !keep_name(r, to, &renaming->to, error))
		return false;
	/* If two lines rename one name, the first wins. */
	if (!map_get_id(&r->by_id, name_id(renaming->from))) {
		map_put_text(&r->by_name, renaming);
		map_put_id(&r->by_id, name_id(renaming->from), renaming);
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

static struct span
rename_one(void *context, struct span name, enum name_role role)
{
	struct remap *r = context;
	const struct span *spelled =
	    name_is_hashed(name) ? map_get_id(&r->spellings, name_id(name)) : NULL;
	/* LLVM renames an instrumented function, but not the values and traces that point to it. */
	const bool is_exempt = r->first && schema_of(r->record->type)->family == FAMILY_INSTR &&
			       (role == NAME_IN_FIELD || record_is_fact(r->record));

	if (spelled)
		name = *spelled;
	if (r->by_name.len && !is_exempt) {
		const struct renaming *renaming = name_is_hashed(name)
						      ? map_get_id(&r->by_id, name_id(name))
						      : map_get_text(&r->by_name, name);

		name = renaming ? renaming->to : name;
	}
	/* --md5 leaves a symbol list's names alone, as an extbinary file of MD5s does. */
	return r->to_md5 && r->record->type.kind != KIND_SYMBOL
		   ? name_of_id(&r->line, name_id(name))
		   : name;
}

static void
read_lists(const string_list *paths, bool (*take)(void *, struct span, struct error *),
	   struct remap *r, struct error *error)
{
	for (size_t i = 0; i < paths->len && !failed(error); i++)
		read_list(paths->items[i], take, r, error);
	free(paths->items);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {0};
	struct remap r = {0};
	string_list maps = {0}, names = {0};
	const struct option options[] = {
	    OPT_LIST('r', "map", "FILE", &maps,
		     "rename functions by the \"OLD NEW\" lines of FILE"),
	    OPT_LIST(0, "names", "FILE", &names, "turn MD5s back into the names listed in FILE"),
	    OPT_FLAG(0, "md5", &r.to_md5, "replace every name by its MD5"),
	    OPT_FLAG(0, "first", &r.first,
		     "as LLVM does, rename nothing in value profiles and traces"),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-remap", "[options] [stream ...]",
					"Rename functions, or turn names into MD5s and back.",
					options, DIALECT_POSIX};
	struct operands inputs = options_parse(&program, argc, argv);

	if (!maps.len && !names.len && !r.to_md5)
		misuse("give --map, --names or --md5");
	filter.rules.refuses_coverage = r.to_md5;
	filter_start(&filter, inputs);
	read_lists(&maps, add_renaming, &r, &filter.error);
	read_lists(&names, add_spelling, &r, &filter.error);
	for (struct record *record; (r.record = record = filter_next(&filter));) {
		arena_reset(&r.line);
		if (record_map_names(record, &r.line, rename_one, &r))
			write_record(&filter.out, record);
		else
			filter_pass(&filter);
	}
	map_free(&r.by_name);
	map_free(&r.by_id);
	map_free(&r.spellings);
	arena_free(&r.lasting);
	arena_free(&r.line);
	return filter_finish(&filter);
}
