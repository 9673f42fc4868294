/* What a file format or report provides. registry/registry.h lists them all. */
#ifndef FORMATS_SHARED_FORMAT_H
#define FORMATS_SHARED_FORMAT_H

#include "formats/shared/coverage-options.h"
#include "formats/shared/import.h"
#include "formats/shared/instr-options.h"
#include "formats/shared/report-options.h"
#include "profile/profile.h"
#include "profile/summary.h"

/* What reports of any family can be asked for. */
struct show_options {
	bool all_functions;
	const char *function; /* or NULL */
	uint64_t top;	      /* or 0 */
	bool detailed_summary, hot_functions;
	struct threshold hot;
};

/* What prof-fmt asks of every writer. */
struct write_options {
	const struct format *const *formats; /* all of them, in the order in which they are tried */
	uint64_t llvm;	    /* the release that must read the file, or 0 to go by the stream */
	enum family family; /* the family of the records to write */
	struct output_directory *directory; /* open if the format has writes_directory */
	struct show_options show;
	struct instr_write_options instr;
	struct sample_write_options sample;
	struct heap_write_options heap;
	struct report_write_options report;
	struct coverage_write_options coverage;
};

struct coverage;

/* The profile has the facts and the names of the trees, which the writer may sort or replace. */
typedef bool trees_writer(struct profile *profile, struct trees *trees,
			  const struct write_options *options, struct output *out,
			  struct error *error);

struct format {
	const char *name;      /* for prof-fmt -t and prof-parse --info */
	const char *aliases;   /* other names for prof-fmt -t, with spaces between; or NULL */
	unsigned families;     /* the families that it can hold, a FAMILY_BIT each */
	bool is_binary;	       /* it must not be written to a terminal */
	bool writes_directory; /* the writer uses options->directory instead of out */

	/*
	 * The long options of prof-fmt that it obeys, with spaces between. Others draw a warning.
	 */
	const char *options;

	/*
	 * sniff says whether a file is in this format, from at least its first SNIFF_BYTES, and
	 * read then emits its records. Both are NULL if the format cannot be read.
	 */
	bool (*sniff)(struct span head);
	bool (*read)(struct import *import);

	/*
	 * A format that can be written has one of the next three. This one is given a profile that
	 * is summed and sorted, with one shape for each function.
	 */
	bool (*write)(struct profile *profile, const struct write_options *options,
		      struct output *out, struct error *error);

	/* A format that holds only samples is given them as trees. */
	trees_writer *write_trees;

	/* A report of source coverage is given that, finished. */
	bool (*write_coverage)(const struct coverage *coverage, const struct write_options *options,
			       struct output *out, struct error *error);
};

/* Calls the format's write_trees, or else its write, for which the trees may be NULL. */
static inline bool
format_write(const struct format *format, struct profile *profile, struct trees *trees,
	     const struct write_options *options, struct output *out, struct error *error)
{
	return format->write_trees ? format->write_trees(profile, trees, options, out, error)
				   : format->write(profile, options, out, error);
}

/* Runs the format's reader, and then frees the import's arena. */
bool import_read(struct import *import, const struct format *format);

/*
 * Text has no magic number, so a text file is read as whichever earlier format its first bytes
 * resemble. Returns the first such format before writer in options->formats, or NULL.
 */
const struct format *format_mistaken_for(const struct format *writer, struct span head,
					 const struct write_options *options);

#endif
