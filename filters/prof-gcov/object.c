/* Reads an object's two files, and checks that they belong together. */
#include "object.h"

#include <errno.h>
#include <unistd.h>

#include "formats/gcov/directory.h"
#include "report/demangle.h"

/* Frees the text of the problem. */
static void
set_problem(struct loader *loader, enum status status, char *problem)
{
	loader->object->status = status;
	loader->object->problem = arena_string(&loader->arena, span_of(problem));
	free(problem);
}

static bool
reject_notes(struct loader *loader, enum status status, const char *why)
{
	set_problem(loader, status, xformat("%s: %s", loader->object->notes_path, why));
	loader->object->is_left_out = true;
	return false;
}

/*
 * The object stays in the report, as one that never ran. gcovr 5 and Codecov ignore the exit
 * status, so leaving it out would raise their figures without a word.
 */
static bool
reject_data(struct loader *loader, enum status status, const char *why)
{
	struct object *object = loader->object;

	set_problem(loader, status,
		    xformat("%s: %s; assuming not executed (remove it and run the program again)",
			    object->data_path, why));
	object->runs = object->programs = 0;
	map_free(&loader->counted);
	return false;
}

static enum status
status_of(const struct error *error)
{
	return error->is_elsewhere ? STATUS_UNSUPPORTED : STATUS_DAMAGED;
}

static bool
is_missing(const char *path)
{
	return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

/* Readers of JSON need the compiler's directory, even if the .gcno file does not record it. */
static struct span
keep_directory(const struct object *object, struct loader *loader)
{
	struct buf found = {0};

	if (!loader->notes.directory.len && writes_json(loader->request, object->style))
		gcno_find_directory(&found, &loader->notes, object->notes_path);

	const struct span directory =
	    arena_span(&loader->arena, found.len ? buf_view(&found) : loader->notes.directory);

	buf_free(&found);
	return directory;
}

static bool
read_notes(struct object *object, struct loader *loader)
{
	const struct gcno *notes = &loader->notes;
	struct error error = {0};

	if (!gcno_load(&loader->notes, &loader->notes_file, object->notes_path, &error))
		return is_missing(object->notes_path)
			   ? reject_notes(loader, STATUS_NO_NOTES, "cannot open notes file")
			   : reject_notes(loader, status_of(&error), error.text);
	object->style = (notes->is_clang ? style_of_clang : style_of_gcc)(notes->release);
	object->style.marks_partial_lines = notes->shows_unrun_blocks;
	object->version = notes->build.version;
	object->directory = keep_directory(object, loader);
	object->notes_time = loader->notes_file.status.st_mtime;
	object->is_empty = notes->functions.len == 0;
	loader->graph.keeps_arc_order = notes->is_clang;
	return true;
}

/* Without a .gcda file, nothing ran. */
static void
read_data(struct object *object, struct loader *loader)
{
	struct source *file = &loader->data_file;
	struct gcda *data = &loader->data;
	struct error error = {0};

	source_close(file);
	object->has_data =
	    source_open(file, object->data_path, &error) || !is_missing(object->data_path);
	if (!object->has_data)
		return;
	if (failed(&error) || !source_slurp(file, &error) ||
	    !gcda_decode(data, file->bytes, &error)) {
		reject_data(loader, status_of(&error), error.text);
		return;
	}
	if (data->build.stamp != loader->notes.build.stamp ||
	    data->build.version != loader->notes.build.version) {
		reject_data(loader, STATUS_STALE, "stamp mismatch with notes file");
		return;
	}
	for (size_t i = 0; i < data->summaries.len; i++) {
		object->runs += record_value(&data->summaries.items[i], TAG_RUNS);
		object->programs +=
		    !record_has_flag(&data->summaries.items[i], GCOV_FLAG_NO_SUMMARY);
	}
	for (size_t i = 0; i < data->functions.len; i++)
		map_put_id(&loader->counted, data->functions.items[i].ident,
			   &data->functions.items[i].record);
}

/* Only llvm-cov reports the functions that the compiler made up. */
static bool
is_reported(const struct loader *loader, const struct gcno_function *noted)
{
	return !noted->is_artificial || loader->notes.is_clang;
}

/* gcov keeps abbreviations such as std::string, as c++filt does with -i. */
static void
demangle(struct function_names *names, struct object *object, struct loader *loader)
{
	static const char *const command[] = {"c++filt", "-n", "-i", NULL};
	const struct request *request = loader->request;
	struct error error = {0};

	if (!request->demangles && !request->filters_demangled &&
	    !writes_json(request, object->style))
		return;
	for (size_t i = 0; i < loader->notes.functions.len; i++) {
		const struct gcno_function *noted = &loader->notes.functions.items[i];

		if (is_reported(loader, noted) && span_starts(noted->name, SPAN("_Z")))
			function_names_add(names, noted->name);
	}
	if (!function_names_demangle(names, command, &error))
		object->demangling_problem = arena_string(&loader->arena, span_of(error.text));
}

static bool
passes_filters(const struct request *request, const struct function *function)
{
	const struct span name =
	    request->filters_demangled ? function->demangled : function->symbol;

	for (size_t i = request->filters.len; i-- > 0;)
		if (regex_list_matches(&request->filters.items[i].pattern, name.ptr))
			return request->filters.items[i].includes;
	return !request->has_includes;
}

static struct span
keep_string(struct loader *loader, struct span text)
{
	return (struct span){arena_string(&loader->arena, text), text.len};
}

static bool
add_function(struct loader *loader, const struct gcno_function *noted,
	     const struct function_names *names)
{
	struct object *object = loader->object;
	struct function *function = &object->functions[object->nfunctions];
	const struct record *record = map_get_id(&loader->counted, noted->ident);
	struct error error = {0};

	if (!gcno_decode_graph(&loader->graph, &loader->notes, noted, &error))
		return reject_notes(loader, status_of(&error), error.text);
	if (record && (record->hash != noted->checksums ||
		       (record->ncounts && record->ncounts != loader->graph.ncounters))) {
		error_set(&error, "profile mismatch for '%.*s'", SPAN_BRIEF(noted->name));
		return reject_data(loader, STATUS_STALE, error.text);
	}
	*function = (struct function){
	    .symbol = keep_string(loader, noted->name),
	    .demangled = keep_string(loader, function_name_of(names, noted->name)),
	    .file = loader_spelling(loader, noted->file),
	    .first_line = noted->first_line,
	    .first_column = noted->first_column,
	    .last_column = noted->last_column,
	};
	if (is_reported(loader, noted) && passes_filters(loader->request, function)) {
		function_count(function, loader, noted, record);
		object->nfunctions++;
		return true;
	}
	/* gcov has a summary for each source that is mentioned, even if none of its lines count. */
	for (size_t i = 0; i < loader->graph.runs.len; i++)
		loader_spelling(loader, loader->graph.runs.items[i].file);
	return true;
}

static bool
add_functions(struct object *object, struct loader *loader, const struct function_names *names)
{
	const struct gcno *notes = &loader->notes;
	size_t counted = 0;

	object->nfunctions = 0;
	object->functions =
	    arena_array(&loader->arena, notes->functions.len, sizeof *object->functions);
	for (size_t i = 0; i < notes->functions.len; i++) {
		if (!add_function(loader, &notes->functions.items[i], names))
			return false;
		counted += map_get_id(&loader->counted, notes->functions.items[i].ident) != NULL;
	}
	return counted >= loader->counted.len ||
	       reject_notes(loader, STATUS_DAMAGED,
			    "cut short: it lacks functions that the .gcda file has");
}

void
object_load(struct object *object, struct loader *loader)
{
	struct function_names names = {0};

	loader->object = object;
	loader->placement.find_file = loader_spelling;
	loader->placement.context = loader;
	loader->next_spelling = &object->spellings;
	if (!read_notes(object, loader))
		return;
	read_data(object, loader);
	demangle(&names, object, loader);
	/* If one function shows the counters to be stale, all are counted again without them. */
	if (!add_functions(object, loader, &names) && !object->is_left_out)
		add_functions(object, loader, &names);
	function_names_free(&names);
	map_free(&loader->counted);
	map_free(&loader->spellings);
	/* The report can then use these pages, which is much cheaper than getting new ones. */
	source_free(&loader->notes_file);
}

void
loader_free(struct loader *loader)
{
	arena_free(&loader->arena);
	source_free(&loader->notes_file);
	source_free(&loader->data_file);
	gcno_free(&loader->notes);
	gcda_free(&loader->data);
	gcno_graph_free(&loader->graph);
	flow_free(&loader->flow);
	placement_free(&loader->placement);
	free(loader->blocks.items);
	free(loader->numbers.items);
}
