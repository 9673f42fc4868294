/*
 * Decodes the functions of a plan one source file at a time, for counting that file's lines.
 *
 * The lines of a file also depend on the functions of other files that expand its macros. A first
 * pass therefore decodes those functions, and keeps only the sum for each region of a macro. So a
 * header that every function uses takes no more memory than its own text does.
 */
#ifndef FORMATS_COVMAP_BY_SOURCE_H
#define FORMATS_COVMAP_BY_SOURCE_H

#include "coverage/files.h"
#include "formats/covmap/plan.h"

struct planned_source {
	const struct cov_source *source;
	ARRAY(struct planned_map *) maps;	/* of the functions that it defines */
	ARRAY(struct cov_region) macro_regions; /* what other files' functions ran of its macros */
	uint32_t last_version;			/* the highest among its maps */
};

struct covmap_sources {
	const struct covmap_plan *plan;
	struct planned_source *items; /* in byte order of their paths */
	size_t len;
};

void covmap_sources_make(struct covmap_sources *sources, const struct covmap_plan *plan,
			 unsigned threads);

void covmap_sources_free(struct covmap_sources *sources);

/* The memory of one thread that decodes sources. Starts zeroed. */
struct source_decoder {
	struct map_decoder decoder;
	ARRAY(const struct cov_function *) functions;
};

/*
 * Decodes those of a file's functions that have one number of version. Versions must be counted
 * apart, since the text that one skipped would hide the code that another has there.
 *
 * The result is valid until the decoder is used again. For version 0 it also lists a function
 * without a name, which the file does not define, and which holds the macro regions.
 */
struct cov_file covmap_source_decode(const struct covmap_sources *sources, size_t number,
				     uint32_t version, struct source_decoder *decoder);

void source_decoder_free(struct source_decoder *decoder);

#endif
