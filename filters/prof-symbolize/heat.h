/* Sums samples by line of source, and writes them as line records. */
#ifndef PROF_SYMBOLIZE_HEAT_H
#define PROF_SYMBOLIZE_HEAT_H

#include "base/map.h"
#include "coverage/lines.h"
#include "io/output.h"
#include "object/dwarf.h"

struct hot_file {
	struct span path;
	struct cov_lines lines;
};

/* Starts zeroed. */
struct heat {
	ARRAY(struct hot_file *) files;
	struct map by_path;
	struct buf joined, clean;
	uint64_t total;
	struct arena arena;
};

/* Returns NULL if the debug information names no file. */
struct hot_file *heat_file(struct heat *heat, struct source_file source);

/* These do nothing for a NULL file, or for line 0. A function's name must outlive the heat. */
void heat_add_line(struct heat *heat, struct hot_file *file, uint32_t line, uint64_t count);
void heat_add_function(struct hot_file *file, uint32_t line, struct span name, uint64_t count);

void heat_write(struct heat *heat, struct output *out);
void heat_free(struct heat *heat);

#endif
