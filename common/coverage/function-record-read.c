/* Reads a function from a record, and checks it; see function-record.h. */
#include <inttypes.h>

#include "base/sort.h"
#include "coverage/expansions.h"
#include "coverage/function-record.h"
#include "coverage/limits.h"
#include "stream/name.h"

/* A position in the text of a map field. After an error, nothing more is taken from it. */
struct map_reader {
	const char *at, *end;
	struct cov_function *function;
	uint32_t file; /* the file ID of the items that follow */
	struct error *error;
};

static bool
expected(struct map_reader *r, const char *what)
{
	const char *at = r->at;

	r->at = r->end;
	return fail(r->error, "map: expected %s, found '%.*s'", what, (int)MIN(r->end - at, 30),
		    at);
}

static inline bool
take(struct map_reader *r, char wanted)
{
	if (r->at == r->end || *r->at != wanted)
		return false;
	r->at++;
	return true;
}

/* Takes a number that is below a bound. It gives 0 after an error. */
static inline uint32_t
take_number(struct map_reader *r, uint64_t bound, const char *what)
{
	const char *at = r->at;
	uint64_t value = 0;

	for (unsigned digit; at < r->end && (digit = (unsigned)(*at - '0')) < 10; at++)
		value = value * 10 + digit;
	/* 20 digits or more may have wrapped around. */
	if (UNLIKELY((size_t)(at - r->at) - 1 >= DECIMAL_MAX - 1 || value >= bound))
		return expected(r, what);
	r->at = at;
	return (uint32_t)value;
}

static ALWAYS_INLINE void
take_position(struct map_reader *r, uint32_t *line, uint32_t *column)
{
	*line = take_number(r, LIMIT_SOURCE_LINES + 1, "a line number within the limit");
	if (!take(r, '.'))
		expected(r, "'.' and a column");
	*column = take_number(r, UINT64_C(1) << 32, "a column");
}

static ALWAYS_INLINE struct cov_range
take_range(struct map_reader *r)
{
	struct cov_range range;

	take_position(r, &range.line, &range.column);
	if (!take(r, '-'))
		expected(r, "'-' and the end of a range");
	take_position(r, &range.end_line, &range.end_column);
	if (range.end_line < range.line ||
	    (range.end_line == range.line && range.end_column < range.column))
		error_set(r->error, "map: a range on line %" PRIu32 " ends before it starts",
			  range.line);
	return range;
}

/* Takes the file ID that may come before an item. Only decisions may go back to an earlier one. */
static void
take_file(struct map_reader *r, bool may_fall)
{
	if (!take(r, MAP_FILE))
		return;

	const uint32_t file = take_number(r, r->function->nfiles, "the number of one of the files");

	if (file < r->file && !may_fall)
		error_set(r->error, "map: file %" PRIu32 " comes after file %" PRIu32, file,
			  r->file);
	if (!take(r, ','))
		expected(r, "',' and an item");
	r->file = file;
}

static bool
too_few_counts(const struct map_reader *r)
{
	return fail(r->error, "the map has more regions and branches than there are counts");
}

static bool
read_regions(struct map_reader *r, const struct record *record, struct arena *arena)
{
	struct cov_function *function = r->function;

	function->regions =
	    arena_alloc(arena, (record->ncounts + (size_t)1) * sizeof *function->regions);
	do {
		struct cov_region region = {.kind = COV_CODE};

		if (function->nregions == record->ncounts)
			return too_few_counts(r);
		take_file(r, false);
		if (take(r, MAP_GAP))
			region.kind = COV_GAP;
		else if (take(r, MAP_SKIPPED))
			region.kind = COV_SKIPPED;
		else if (take(r, MAP_EXPANSION))
			region.kind = COV_EXPANSION;
		region.range = take_range(r);
		if (region.kind == COV_EXPANSION && (take(r, ':') || expected(r, "':' and a file")))
			region.expanded_file =
			    take_number(r, function->nfiles, "the number of one of the files") &
			    (LIMIT_UNIT_FILES - 1);
		region.file = r->file;
		region.count = record->counts[function->nregions];
		function->regions[function->nregions++] = region;
	} while (take(r, ','));
	arena_take_back(arena, function->regions + function->nregions);
	function->count = function->regions[0].count;
	return !failed(r->error);
}

static bool
read_branches(struct map_reader *r, const struct record *record, struct arena *arena)
{
	struct cov_function *function = r->function;
	const uint64_t *counts = record->counts + function->nregions;
	const uint32_t most = (record->ncounts - function->nregions) / 2;

	function->branches = arena_alloc(arena, most * sizeof *function->branches);
	r->file = 0;
	do {
		struct cov_branch branch = {.kind = COV_BRANCH};

		if (function->nbranches == most)
			return too_few_counts(r);
		take_file(r, false);
		if (take(r, MAP_CONDITION))
			branch.kind = COV_CONDITION;
		else if (!take(r, MAP_BRANCH))
			expected(r, "a branch");
		branch.range = take_range(r);
		branch.true_is_folded = take(r, COV_TRUE);
		branch.false_is_folded = take(r, COV_FALSE);
		branch.file = r->file;
		branch.true_count = *counts++;
		branch.false_count = *counts++;
		function->branches[function->nbranches++] = branch;
	} while (take(r, ','));
	return !failed(r->error);
}

static size_t
count_of_byte(struct span text, char wanted)
{
	size_t count = 0;

	for (size_t i = 0; i < text.len; i++)
		count += text.ptr[i] == wanted;
	return count;
}

static bool
read_decisions(struct map_reader *r, struct arena *arena)
{
	struct cov_function *function = r->function;
	const struct span text = span_between(r->at, r->end);
	uint32_t *conditions = arena_array(arena, count_of_byte(text, ':'), sizeof *conditions);

	function->decisions =
	    arena_array(arena, count_of_byte(text, MAP_DECISION), sizeof *function->decisions);
	r->file = 0;
	do {
		take_file(r, true);
		if (!take(r, MAP_DECISION))
			return expected(r, "a decision");

		struct cov_decision *decision = &function->decisions[function->ndecisions++];

		decision->file = r->file;
		decision->range = take_range(r);
		decision->conditions = conditions;
		for (; decision->nconditions < LIMIT_CONDITIONS && take(r, ':');
		     decision->nconditions++)
			*conditions++ = take_number(r, function->nbranches,
						    "the number of one of the branches");
		if (!decision->nconditions)
			expected(r, "':' and a condition");
	} while (take(r, ','));
	return !failed(r->error);
}

static bool
read_map(struct cov_function *function, struct span text, const struct record *record,
	 struct arena *arena, struct error *error)
{
	struct map_reader r = {text.ptr, text.ptr + text.len, function, .error = error};

	if (!read_regions(&r, record, arena) ||
	    (take(&r, ';') && !read_branches(&r, record, arena)) ||
	    (take(&r, ';') && !read_decisions(&r, arena)))
		return false;
	if (r.at != r.end)
		return expected(&r, "',' or the end of the field");
	return record->ncounts == function->nregions + 2 * function->nbranches ||
	       fail(error, "there are more counts than the map has regions and branches");
}

static bool
read_files(struct cov_set *set, struct cov_function *function, struct span list,
	   struct error *error)
{
	const size_t count = count_of_byte(list, ',') + 1;
	struct span previous = {0};
	struct buf scratch = {0};

	if (count > LIMIT_UNIT_FILES)
		return fail(error, "more files than the limit of %" PRIu32, LIMIT_UNIT_FILES);
	function->nfiles = (uint32_t)count;
	function->files = arena_alloc(&set->arena, count * sizeof(struct cov_source *));
	for (size_t i = 0; i < count; i++) {
		const struct span path = span_cut(&list, ',');

		function->files[i] = i && span_equal(path, previous)
					 ? function->files[i - 1]
					 : cov_set_source(set, name_raw(&scratch, path));
		previous = path;
	}
	buf_free(&scratch);
	return true;
}

/* The fields may come in any order, so each decision's vectors are counted first. */
static bool
read_vectors(struct cov_function *function, const struct record *record, struct arena *arena,
	     struct error *error)
{
	const struct field *first = record_field(record, TAG_VECTOR), *end = first;

	if (!first)
		return true;
	for (; end < record->fields + record->nfields && end->tag == TAG_VECTOR; end++) {
		const uint32_t number = place_major(end->place);

		if (number >= function->ndecisions || !cov_is_vector(end->text) ||
		    end->text.len - 2 != function->decisions[number].nconditions)
			return fail(error,
				    "the vector '%.*s' fits no decision %" PRIu32 " of the map",
				    SPAN_BRIEF(end->text), number);
		function->decisions[number].nvectors++;
	}
	for (struct cov_decision *d = function->decisions;
	     d < function->decisions + function->ndecisions; d++) {
		d->vectors = arena_array(arena, d->nvectors, sizeof *d->vectors);
		d->nvectors = 0;
	}
	for (const struct field *field = first; field < end; field++) {
		struct cov_decision *decision = &function->decisions[place_major(field->place)];

		decision->vectors[decision->nvectors++] = (struct cov_vector){
		    arena_copy(arena, field->text.ptr, decision->nconditions),
		    place_minor(field->place), field->text.ptr[field->text.len - 1] == COV_TRUE};
	}
	for (struct cov_decision *d = function->decisions;
	     d < function->decisions + function->ndecisions; d++)
		sort_stable(d->vectors, d->nvectors, sizeof *d->vectors, cov_vector_compare);
	return true;
}

static bool
check_expansions(const struct cov_function *function, struct arena *arena, struct error *error)
{
	struct cov_file_link *links = arena_alloc(arena, function->nfiles * sizeof *links);
	const bool ok = cov_link_expansions(function, links, error);

	arena_take_back(arena, links);
	return ok;
}

bool
cov_set_add_record(struct cov_set *set, const struct record *record, struct error *error)
{
	const struct field *files = record_field(record, TAG_FILES),
			   *map = record_field(record, TAG_MAP);
	struct cov_function function = {.name = name_raw_copy(&set->arena, record->name),
					.hash = record->hash,
					.is_single_byte = record->type.suffixes & SUFFIX_BYTE};

	if (!files || !map)
		return fail(error, "%.*s: a function record needs the fields files and map",
			    SPAN_BRIEF(record->name));
	if (!read_files(set, &function, files->text, error) ||
	    !read_map(&function, map->text, record, &set->arena, error) ||
	    !read_vectors(&function, record, &set->arena, error) ||
	    !check_expansions(&function, &set->arena, error))
		return fail_at(error, "%.*s", SPAN_BRIEF(record->name));
	*ARRAY_PUSH(set->functions) = function;
	return true;
}

bool
function_record_check(const struct record *record, struct error *error)
{
	struct cov_set set = {0};
	const bool ok = cov_set_add_record(&set, record, error);

	cov_set_free(&set);
	return ok;
}
