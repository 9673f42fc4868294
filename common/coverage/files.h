/* The functions of a set, grouped by the source files that they have regions in. */
#ifndef COVERAGE_FILES_H
#define COVERAGE_FILES_H

#include "coverage/function.h"

/* A header that only defines macros is a file too. It lists the functions that use them. */
struct cov_file {
	const struct cov_source *source;
	const struct cov_function **functions; /* in the order of the set */
	size_t nfunctions;
};

struct cov_files {
	struct cov_file *items; /* in byte order of their paths */
	size_t len;
	const struct cov_function **storage;
};

/* The files point into the set, which must not change while they are in use. */
void cov_files_group(struct cov_files *files, const struct cov_set *set);

/* Returns NULL if no function has a region in a file of that path. */
const struct cov_file *cov_files_find(const struct cov_files *files, struct span path);

void cov_files_free(struct cov_files *files);

/* The file ID of a function's own text. The other file IDs belong to its expansions. */
enum { COV_MAIN_FILE = 0 };

/* Whether the file holds the function's definition, and not only macros that it uses. */
static inline bool
cov_file_defines(const struct cov_file *file, const struct cov_function *function)
{
	return function->nregions && function->files[COV_MAIN_FILE] == file->source;
}

/* The items of an array from index first up to, but not including, end. */
struct cov_slice {
	uint32_t first, end;
};

/* The regions, and the branches, of a function that have one file ID. */
struct cov_slice cov_regions_in(const struct cov_function *function, uint32_t file_id);
struct cov_slice cov_branches_in(const struct cov_function *function, uint32_t file_id);

/* The first region need not enclose the others: it does not in Rust, or in a constructor. */
uint32_t cov_last_line(const struct cov_function *function);

/* A line and a column as one number, which orders positions as they come in the text. */
static inline uint64_t
cov_position(uint32_t line, uint32_t column)
{
	return (uint64_t)line << 32 | column;
}

static inline uint64_t
cov_start(const struct cov_range *range)
{
	return cov_position(range->line, range->column);
}

static inline uint64_t
cov_end(const struct cov_range *range)
{
	return cov_position(range->end_line, range->end_column);
}

#endif
