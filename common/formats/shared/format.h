/* What a file format or report provides. registry/registry.h lists them all. */
#ifndef FORMATS_SHARED_FORMAT_H
#define FORMATS_SHARED_FORMAT_H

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

struct write_options {
	const struct format *const *formats; /* all of them, in the order in which they are tried */
	bool first;			     /* do just as LLVM does, where we would do otherwise */
	uint64_t llvm;	    /* the release that must be able to read it, or 0 to go by the stream */
	enum family family; /* the one being written */
	struct show_options show;
	struct instr_write_options instr;
	struct sample_write_options sample;
	struct heap_write_options heap;
	struct report_write_options report;
};

struct format {
	const char *name;
	const char *aliases; /* other names for prof-fmt -t, with spaces between; or NULL */
	unsigned families;   /* those it can hold, a FAMILY_BIT each */
	bool is_binary;
	/* The options of prof-fmt that the writer obeys, with spaces between; others draw a
	 * warning. */
	const char *options;

	/* Sees SNIFF_BYTES or more of the input, or all of it. NULL if it cannot be read. */
	bool (*sniff)(struct span head);
	bool (*read)(struct import *import);

	/* The profile is finished, with one shape a function. NULL if it cannot be written. */
	bool (*write)(struct profile *profile, const struct write_options *options,
		      struct output *out, struct error *error);
};

/*
 * Text has no magic number, so a text file is read as whichever earlier format its first bytes
 * resemble. Returns the first such format before writer in options->formats, or NULL.
 */
const struct format *format_mistaken_for(const struct format *writer, struct span head,
					 const struct write_options *options);

#endif
