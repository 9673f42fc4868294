/* Finds and opens the objects that the command line names, and adds their maps to the index. */
#include <unistd.h>

#include "io/mapping.h"
#include "job.h"
#include "program/inputs.h"

/* One file, which may hold many objects. */
struct object_file {
	struct job *job;
	const char *path;
	enum covmap_contents best; /* of all its objects */
};

static const char *const why_no_maps[] = {
    [CONTENTS_NO_OBJECTS] = "it holds no objects; if they are bitcode, give the linked program",
    [CONTENTS_NO_SECTIONS] = "it has no sections, as if it had been stripped of their headers",
    [CONTENTS_NO_COUNTERS] = "it was built without coverage, or has no code; compile it with "
			     "-fprofile-instr-generate -fcoverage-mapping",
    [CONTENTS_NO_MAPS] = "it has counters but no coverage maps: it was stripped, or compiled "
			 "without -fcoverage-mapping",
    [CONTENTS_NO_NAMES] = "it has coverage maps but not the names of their functions: it was "
			  "stripped, or holds only debug information",
};

static bool
add_object(void *context, const struct object *object, struct error *error)
{
	struct object_file *file = context;
	enum covmap_contents contents;
	const bool ok = covmap_index_add(&file->job->index, object, file->path, &contents, error);

	file->best = MAX(file->best, contents);
	return ok;
}

/*
 * Returns what the file held. One that was only found in a directory need not be an object. A bad
 * one is reported here, and then counts as having maps so that it is not reported twice.
 */
static enum covmap_contents
read_file(struct job *job, const char *path, const char *arch, bool is_named)
{
	struct object_file file = {job, path, CONTENTS_NO_OBJECTS};
	const struct object_visitor visitor = {add_object, &file, arch, like_llvm.takes_only_maps,
					       path};
	const bool has_gcno_name =
	    !like_llvm.takes_only_maps && span_ends(span_of(path), SPAN(".gcno"));
	struct error error = {0};
	struct mapping mapping = {0};

	if (mapping_open(&mapping, path, &error)) {
		const bool is_gcno = has_gcno_name || (!like_llvm.takes_only_maps &&
						       gcov_has_magic(mapping.bytes, GCNO_MAGIC));

		if (is_gcno && gcov_objects_add(&job->gcov, path, mapping.bytes, &error))
			file.best = CONTENTS_MAPS;
		else if (!is_gcno && (is_named || object_is_recognized(mapping.bytes)))
			object_visit(mapping.bytes, &visitor, &error);
		mapping_check(&mapping, path, &error);
		mapping_close(&mapping);
	} else if ((!is_named || has_gcno_name) && S_ISREG(mapping.status.st_mode) &&
		   mapping.status.st_size == 0) {
		error_clear(&error);
		if (has_gcno_name && gcov_objects_add(&job->gcov, path, SPAN(""), &error))
			file.best = CONTENTS_MAPS;
	}
	if (failed(&error))
		job_reject(job, path, error.text);
	return failed(&error) ? CONTENTS_MAPS : file.best;
}

static void
read_directory(struct job *job, const char *path, const char *arch)
{
	struct inputs inputs = {.are_programs = true, .keeps_missing = true};
	struct recurring stripped = {.what = "objects with counters but no maps"};
	bool has_maps = false;

	inputs_add_directory(&inputs, path, 1, &job->filter.error);
	for (size_t i = 0; i < inputs.files.len && !failed(&job->filter.error); i++) {
		/* A link that leads nowhere is not a file. */
		if (!inputs.files.items[i].is_file)
			continue;

		const char *file = inputs.files.items[i].path;
		const char *notes = gcno_path_beside(&job->gcov.counters.arena, span_of(file));

		if (notes) {
			if (access(notes, F_OK) != 0)
				gcov_objects_add(&job->gcov, notes, SPAN(""), &job->filter.error);
			continue;
		}

		const enum covmap_contents contents = read_file(job, file, arch, false);

		has_maps |= contents == CONTENTS_MAPS;
		/* Such a program writes profiles, so its absence from the report would surprise. */
		if (contents == CONTENTS_NO_MAPS)
			warn_recurring(&stripped, "%s: %s; left out", file, why_no_maps[contents]);
	}
	recurring_finish(&stripped);
	if (!has_maps && job->profile && strcmp(path, job->profile) == 0)
		job_reject(job, path,
			   "no object in this directory has coverage maps; name the programs or "
			   "their build tree too");
	else if (!has_maps && job->profile && has_counters(path))
		job_reject(job, path,
			   "no object in this directory has coverage maps, but it has counters; "
			   "give -p or --by-input one directory that holds all of those");
	else if (!has_maps)
		job_reject(job, path,
			   "no object in this directory has coverage maps; compile with "
			   "-fprofile-instr-generate -fcoverage-mapping, or with --coverage");
	inputs_free(&inputs);
}

static void
warn_if_newer_than_profile(const struct job *job, const char *path, const struct stat *object)
{
	struct stat profile;

	if (job->profile && stat(job->profile, &profile) == 0 && S_ISREG(profile.st_mode) &&
	    object->st_mtime > profile.st_mtime)
		warn("%s: profile data may be out of date - object is newer", path);
}

static void
read_operand(struct job *job, const char *path, const char *arch)
{
	struct stat status = {0};

	if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
		read_directory(job, path, arch);
		return;
	}
	if (like_llvm.takes_only_maps)
		warn_if_newer_than_profile(job, path, &status);

	const enum covmap_contents contents = read_file(job, path, arch, true);

	/* llvm-cov passes over an object without maps, as long as another one has some. */
	if (contents != CONTENTS_MAPS && !like_llvm.takes_only_maps)
		job_reject(job, path, why_no_maps[contents]);
	else if (contents != CONTENTS_MAPS && !job->without_maps.text[0])
		error_set(&job->without_maps, "'%s': no coverage data found: %s", path,
			  why_no_maps[contents]);
}

bool
job_read_objects(struct job *job, struct operands operands)
{
	const string_list *architectures = &job->architectures;
	struct error *error = &job->filter.error;

	for (size_t i = 0; i < operands.count && !failed(error); i++)
		read_operand(job, operands.words[i],
			     architectures->len ? architectures->items[i % architectures->len]
						: NULL);
	if (!job->index.nobjects && failed(&job->without_maps))
		error_set(error, "failed to load coverage: %s", job->without_maps.text);
	if (!job->index.nobjects && !job->gcov.nsound && job->failure_mode != FAIL_NEVER)
		error_set(error, "none of the objects can be used");
	alloc_release();
	return !failed(error);
}
