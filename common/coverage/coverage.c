#include "coverage/coverage.h"

#include "coverage/decision-field.h"
#include "coverage/definitions.h"
#include "coverage/function-record.h"
#include "coverage/line-record.h"
#include "stream/name.h"

static struct covered_file *
file_at(struct coverage *coverage, struct span path)
{
	const struct cov_source *source = cov_set_source(&coverage->set, path);
	struct covered_file *file = map_get_text(&coverage->by_path, source->path);

	if (file)
		return file;
	file = arena_array(&coverage->arena, 1, sizeof *file);
	file->path = source->path;
	map_put_text(&coverage->by_path, file);
	*ARRAY_PUSH(coverage->files) = file;
	return file;
}

/* The first record that has counts decides whether they are samples. */
static bool
check_heat(struct coverage *coverage, struct type type, struct error *error)
{
	const bool is_heat = type.suffixes & SUFFIX_HEAT;

	if (is_heat == coverage->is_heat)
		return true;
	coverage->is_heat = is_heat;
	return (is_heat && !coverage->files.len && !coverage->set.functions.len) ||
	       fail(error, "samples of lines (line+heat) and coverage cannot be mixed");
}

/* Takes any record that is not of a line. */
static bool
add_other(struct coverage *coverage, const struct record *record, struct error *error)
{
	cov_selection_add(&coverage->selection, record);
	if (record->type.kind == KIND_FUNCTION)
		return check_heat(coverage, record->type, error) &&
		       cov_set_add_record(&coverage->set, record, error);
	if (record->type.kind == KIND_FORMAT && record->described.suffixes & SUFFIX_HEAT)
		return check_heat(coverage, record->described, error);
	coverage->has_plain_blocks |= says_plain_blocks(record);
	return record->type.kind == KIND_COMMENT || record_is_fact(record) ||
	       fail(error, "expected the coverage that prof-cov writes, found a %s record",
		    type_name(record->type).text);
}

bool
coverage_add(struct coverage *coverage, const struct record *record, struct error *error)
{
	coverage->set.paths = &coverage->paths;
	if (schema_of(record->type)->key != TEXT_LINE)
		return add_other(coverage, record, error);
	if (!check_heat(coverage, record->type, error))
		return false;
	/* The lines of a file mostly come together, which saves looking the file up. */
	if (!coverage->latest || !span_equal(record->name, buf_view(&coverage->latest_name))) {
		coverage->latest = file_at(coverage, name_raw(&coverage->raw_name, record->name));
		coverage->latest_name.len = 0;
		buf_put(&coverage->latest_name, record->name);
	}
	coverage->latest->has_uncounted |= record->type.kind == KIND_UNCOUNTED;
	coverage->has_own_branches |=
	    record->ncounts && !cov_column_is_llvm_pair(place_major(record->samples->place));
	line_packer_add(&coverage->packer, &coverage->latest->packed, record);
	/* Fields are sorted by tag, so the last one shows whether there may be a decision. */
	return !record->nfields || record->fields[record->nfields - 1].tag < TAG_DECISION ||
	       decision_fields_check(record, error);
}

/* The sum of a patch and other coverage has the patch's facts, but is no patch. */
static bool
is_within_patch(const struct coverage *coverage)
{
	struct unpacked_file unpacked = {0};
	bool is_within = true;

	for (size_t i = 0; is_within && i < coverage->files.len; i++) {
		const struct covered_file *file = coverage->files.items[i];

		coverage_unpack(file, &unpacked);
		for (size_t line = 0; line < unpacked.lines.lines.len; line++)
			is_within &= cov_ranges_has(&file->selected->changed,
						    unpacked.lines.lines.items[line].number);
	}
	unpacked_file_free(&unpacked);
	return is_within;
}

void
coverage_finish(struct coverage *coverage)
{
	cov_set_number_versions(&coverage->set);
	cov_files_group(&coverage->grouped, &coverage->set);
	for (size_t i = 0; i < coverage->grouped.len; i++) {
		const struct cov_file *functions = &coverage->grouped.items[i];

		file_at(coverage, functions->source->path)->functions = functions;
	}
	for (size_t i = 0; i < coverage->files.len; i++) {
		struct covered_file *file = coverage->files.items[i];

		file->selected = cov_selection_of(&coverage->selection, file->path, file->functions,
						  &coverage->set);
		file->has_plain_blocks = coverage->has_plain_blocks;
		/* A tracefile that is reported by itself keeps all its lines. */
		file->counts_macros_once = (coverage->has_own_branches || coverage->grouped.len) &&
					   !coverage->selection.cuts_functions;
	}
	sort_by_text((void **)coverage->files.items, coverage->files.len);
	coverage->selection.is_patch = coverage->selection.is_patch && is_within_patch(coverage);
	cov_selection_finish(&coverage->selection);
}

void
coverage_free(struct coverage *coverage)
{
	for (size_t i = 0; i < coverage->files.len; i++)
		buf_free(&coverage->files.items[i]->packed);
	cov_selection_free(&coverage->selection);
	free(coverage->files.items);
	cov_files_free(&coverage->grouped);
	cov_set_free(&coverage->set);
	source_paths_free(&coverage->paths);
	map_free(&coverage->by_path);
	line_packer_free(&coverage->packer);
	buf_free(&coverage->latest_name);
	buf_free(&coverage->raw_name);
	arena_free(&coverage->arena);
}

bool
coverage_refuse_heat(const struct coverage *coverage, const char *what, struct error *error)
{
	return !coverage->is_heat ||
	       fail(error,
		    "%s needs coverage, but these are samples, which miss many lines that ran; to "
		    "see where the time goes, use -t top, source or html",
		    what);
}

/* Adds the lines of functions that were selected alike, less what that selection left out. */
static void
add_part(struct cov_lines *lines, const struct selected_part *part, struct cov_segments *segments)
{
	const struct cov_exclusions *excluded = &part->excluded;
	size_t nlines = lines->lines.len, noutcomes = lines->outcomes.len;
	size_t nentries = lines->entries.len, nconditions = lines->conditions.len;

	cov_lines_add_file(lines, &part->functions, segments);
	cov_lines_add_decisions(lines, &part->functions);
	for (size_t i = nlines; i < lines->lines.len; i++)
		if (!cov_ranges_has(&excluded->lines, lines->lines.items[i].number))
			lines->lines.items[nlines++] = lines->lines.items[i];
	lines->lines.len = nlines;
	for (size_t i = noutcomes; i < lines->outcomes.len; i++)
		if (!cov_excludes_branches(excluded, lines->outcomes.items[i].line))
			lines->outcomes.items[noutcomes++] = lines->outcomes.items[i];
	lines->outcomes.len = noutcomes;
	for (size_t i = nentries; i < lines->entries.len; i++)
		if (!cov_ranges_has(&excluded->lines, lines->entries.items[i].line))
			lines->entries.items[nentries++] = lines->entries.items[i];
	lines->entries.len = nentries;
	for (size_t i = nconditions; i < lines->conditions.len; i++)
		if (!cov_excludes_branches(excluded, lines->conditions.items[i].line))
			lines->conditions.items[nconditions++] = lines->conditions.items[i];
	lines->conditions.len = nconditions;
}

static void
add_functions(struct unpacked_file *unpacked, const struct covered_file *file)
{
	const size_t nparts = file->selected->parts.len;

	if (!nparts) {
		cov_lines_add_file(&unpacked->lines, file->functions, &unpacked->segments);
		cov_lines_add_decisions(&unpacked->lines, file->functions);
	}
	for (size_t i = 0; i < nparts; i++)
		add_part(&unpacked->lines, &file->selected->parts.items[i], &unpacked->segments);
	if (nparts > 1)
		cov_segments_of_file(&unpacked->segments, file->functions);
}

void
coverage_unpack(const struct covered_file *file, struct unpacked_file *unpacked)
{
	cov_lines_clear(&unpacked->lines);
	unpacked->segments.list.len = 0;
	unpacked->lines.keeps_uncounted = false;
	if (file->functions) {
		add_functions(unpacked, file);
		/* Outcomes and entries that have no line must go before other lines are added. */
		if (file->packed.len)
			cov_lines_finish(&unpacked->lines);
	}
	cov_lines_add_packed(&unpacked->lines, buf_view(&file->packed));
	unpacked->lines.keeps_uncounted = file->has_uncounted;
	cov_lines_finish(&unpacked->lines);
	cov_lines_group_functions(&unpacked->lines);
	cov_lines_reconcile_branches(&unpacked->lines, file->has_plain_blocks,
				     file->counts_macros_once);
	unpacked->totals = cov_lines_totals(&unpacked->lines);
	unpacked->totals.conditions = cov_conditions_judge(&unpacked->conditions, &unpacked->lines);
}

void
unpacked_file_free(struct unpacked_file *unpacked)
{
	cov_lines_free(&unpacked->lines);
	cov_segments_free(&unpacked->segments);
	cov_conditions_free(&unpacked->conditions);
}
