/* Decides which source files a report is about, and where on this machine their text is. */
#include <ftw.h>
#include <unistd.h>

#include "base/diag.h"
#include "io/file-path.h"
#include "job.h"

enum { OPEN_DIRECTORIES = 16 };

/* A file under the path that it has on this machine. */
struct local_file {
	struct span path;
	const struct cov_file *file;
};

struct chooser {
	struct job *job;
	regex_list ignored, included;
	bool includes_nothing; /* a pattern that includes is empty or does not parse */
	struct map by_local_path;
	struct buf working_directory, path;
	bool has_candidates; /* some named source exists and is not ignored */
};

/* nftw passes no context to its callback. */
static struct chooser *current_chooser;

static void
put_directory(struct buf *out, struct span path)
{
	size_t start = out->len;

	buf_clean_path(out, path);
	if (out->len > start && out->data[out->len - 1] != '/')
		buf_putc(out, '/');
}

/* Applies the first -path-equivalence that fits. */
static struct span
local_path_of(struct job *job, struct span recorded)
{
	const string_list *equivalences = &job->request->selection.path_equivalences;
	struct buf clean = {0}, text = {0};
	struct span local = recorded;

	buf_clean_path(&clean, recorded);
	for (size_t i = 0; i < equivalences->len; i++) {
		struct span to = span_of(equivalences->items[i]), rest = buf_view(&clean);

		text.len = 0;
		put_directory(&text, span_cut(&to, ','));
		if (!span_skip(&rest, buf_view(&text)))
			continue;
		text.len = 0;
		put_directory(&text, to);
		buf_put(&text, rest);
		local = (struct span){arena_string(&job->arena, buf_view(&text)), text.len};
		break;
	}
	buf_free(&clean);
	buf_free(&text);
	return local;
}

static void
locate_files(struct chooser *chooser)
{
	struct job *job = chooser->job;

	job->local_paths = arena_array(&job->arena, job->set.sources.len, sizeof(char *));
	for (size_t i = 0; i < job->files.len; i++) {
		const struct cov_file *file = &job->files.items[i];
		struct local_file local = {local_path_of(job, file->source->path), file};

		job->local_paths[file->source->index] = local.path.ptr;
		map_put_text(&chooser->by_local_path,
			     arena_copy(&job->arena, &local, sizeof local));
	}
}

/* As in llvm-cov, a file must match every pattern that includes, and not just one of them. */
static bool
is_ignored(const struct chooser *chooser, const char *path)
{
	for (size_t i = 0; i < chooser->included.len; i++)
		if (regexec(chooser->included.items[i], path, 0, NULL, 0) != 0)
			return true;
	return chooser->includes_nothing || regex_list_matches(&chooser->ignored, path);
}

/* Chooses the file that a path names, by its local or its recorded path, if it has coverage. */
static void
consider(struct chooser *chooser, const char *path)
{
	char *absolute =
	    xformat("%s/%s", path[0] == '/' ? "" : buf_string(&chooser->working_directory), path);

	chooser->path.len = 0;
	buf_clean_path(&chooser->path, span_of(absolute));
	free(absolute);
	if (is_ignored(chooser, buf_string(&chooser->path)))
		return;

	struct span clean = buf_view(&chooser->path);
	const struct local_file *local = map_get_text(&chooser->by_local_path, clean);
	const struct cov_file *file =
	    local ? local->file : cov_files_find(&chooser->job->files, clean);

	chooser->has_candidates = true;
	if (file)
		*ARRAY_PUSH(chooser->job->chosen) = file;
}

static int
visit(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)place;
	if (type == FTW_F && S_ISREG(status->st_mode))
		consider(current_chooser, path);
	return 0;
}

static void
consider_named_sources(struct chooser *chooser)
{
	const struct selection_options *options = &chooser->job->request->selection;

	source_path_put_current(&chooser->working_directory);
	current_chooser = chooser;
	for (size_t i = 0; i < options->sources.len; i++) {
		const char *path = options->sources.items[i];

		if (access(path, F_OK) == 0) {
			if (nftw(path, visit, OPEN_DIRECTORIES, 0) != 0)
				(void)fail_errno(&chooser->job->error, path);
		} else if (options->path_equivalences.len) {
			consider(chooser, path);
		} else {
			warn("%s: Source file doesn't exist, proceeded by ignoring it.", path);
		}
	}
	current_chooser = NULL;
}

/* If no named source has coverage, llvm-cov's show lists nothing, and its other commands all. */
void
choose_files(struct job *job)
{
	const struct selection_options *options = &job->request->selection;
	struct chooser chooser = {
	    .job = job,
	    .ignored = patterns_compile(&options->ignored_paths, "ignore-filename-regex"),
	    .included = patterns_compile(&options->included_paths, "include-filename-regex"),
	};

	chooser.includes_nothing = chooser.included.len < options->included_paths.len;
	locate_files(&chooser);
	consider_named_sources(&chooser);
	job->chosen_by_name = job->chosen.len != 0;
	if (chooser.has_candidates && !job->chosen_by_name)
		warn("none of the sources that were named has coverage");
	if (!job->chosen_by_name &&
	    !(chooser.has_candidates && job->request->command == COMMAND_SHOW))
		for (size_t i = 0; i < job->files.len; i++)
			if (!is_ignored(&chooser, job->files.items[i].source->path.ptr))
				*ARRAY_PUSH(job->chosen) = &job->files.items[i];
	regex_list_free(&chooser.ignored);
	regex_list_free(&chooser.included);
	map_free(&chooser.by_local_path);
	buf_free(&chooser.working_directory);
	buf_free(&chooser.path);
}

static int
compare_paths(const void *a, const void *b)
{
	const struct cov_file *const *left = a, *const *right = b;

	return span_compare((*left)->source->path, (*right)->source->path);
}

void
sort_chosen_files(struct job *job)
{
	sort_stable(job->chosen.items, job->chosen.len, sizeof(void *), compare_paths);
}
