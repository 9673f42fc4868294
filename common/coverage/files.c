#include "coverage/files.h"

#include "base/sort.h"

static int
compare_paths(const void *a, const void *b)
{
	const struct cov_file *left = a, *right = b;

	return span_compare(left->source->path, right->source->path);
}

/*
 * Counts each function once in every file that it names. If the files have room for their
 * functions, it lists the function there too. by_source is indexed as the set's sources are.
 */
static void
distribute(const struct cov_set *set, struct cov_file *by_source)
{
	const struct cov_function **latest = xcalloc(set->sources.len, sizeof(void *));

	for (size_t i = 0; i < set->functions.len; i++) {
		const struct cov_function *function = &set->functions.items[i];

		for (uint32_t id = 0; id < function->nfiles; id++) {
			uint32_t index = function->files[id]->index;
			struct cov_file *file = &by_source[index];

			if (latest[index] == function)
				continue;
			latest[index] = function;
			if (file->functions)
				file->functions[file->nfunctions] = function;
			file->nfunctions++;
		}
	}
	free(latest);
}

void
cov_files_group(struct cov_files *files, const struct cov_set *set)
{
	struct cov_file *items = xcalloc(set->sources.len, sizeof *items);
	size_t total = 0, used = 0;

	distribute(set, items);
	for (size_t i = 0; i < set->sources.len; i++)
		total += items[i].nfunctions;
	*files = (struct cov_files){items, 0, xmalloc_array(total, sizeof(void *))};
	for (size_t i = 0; i < set->sources.len; i++) {
		size_t room = items[i].nfunctions;

		items[i] = (struct cov_file){set->sources.items[i], files->storage + used, 0};
		used += room;
	}
	distribute(set, items);
	for (size_t i = 0; i < set->sources.len; i++)
		if (items[i].nfunctions)
			items[files->len++] = items[i];
	sort_stable(items, files->len, sizeof *items, compare_paths);
}

const struct cov_file *
cov_files_find(const struct cov_files *files, struct span path)
{
	const struct cov_source source = {.path = path};
	const struct cov_file wanted = {.source = &source};

	return bsearch(&wanted, files->items, files->len, sizeof wanted, compare_paths);
}

void
cov_files_free(struct cov_files *files)
{
	free(files->items);
	free(files->storage);
	*files = (struct cov_files){0};
}

static uint32_t
file_of_region(const struct cov_function *function, uint32_t index)
{
	return function->regions[index].file;
}

static uint32_t
file_of_branch(const struct cov_function *function, uint32_t index)
{
	return function->branches[index].file;
}

/* Regions and branches are in order of file ID, so a binary search finds the first. */
static ALWAYS_INLINE struct cov_slice
find_slice(const struct cov_function *function, uint32_t count, uint32_t file_id,
	   uint32_t (*file_of)(const struct cov_function *, uint32_t))
{
	struct cov_slice slice = {0, count};

	while (slice.first < slice.end) {
		uint32_t middle = slice.first + (slice.end - slice.first) / 2;

		if (file_of(function, middle) < file_id)
			slice.first = middle + 1;
		else
			slice.end = middle;
	}
	while (slice.end < count && file_of(function, slice.end) == file_id)
		slice.end++;
	return slice;
}

struct cov_slice
cov_regions_in(const struct cov_function *function, uint32_t file_id)
{
	return find_slice(function, function->nregions, file_id, file_of_region);
}

struct cov_slice
cov_branches_in(const struct cov_function *function, uint32_t file_id)
{
	return find_slice(function, function->nbranches, file_id, file_of_branch);
}

uint32_t
cov_last_line(const struct cov_function *function)
{
	uint32_t last = 0;

	for (uint32_t i = 0; i < function->nregions && function->regions[i].file == COV_MAIN_FILE;
	     i++)
		last = MAX(last, function->regions[i].range.end_line);
	return last;
}
