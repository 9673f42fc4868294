/*
 * What the mains of filters share: the common options, and a checked start and finish.
 *
 *	struct filter filter = {0};
 *	const struct option options[] = {..., FILTER_OPTIONS(&filter), OPT_END};
 *
 *	filter_start(&filter, filter_parse(&filter, &program, argc, argv));
 *	for (struct record *record; (record = filter_next(&filter));)
 *		write_record(&filter.out, record);
 *	return filter_finish(&filter);
 *
 * Every step does nothing once filter.error is set, and filter_finish reports it.
 */
#ifndef PROGRAM_FILTER_H
#define PROGRAM_FILTER_H

#include "base/options.h"
#include "program/convert.h"
#include "stream/reader.h"
#include "stream/writer.h"

/* What a filter writes. A profile is a file that a compiler reads. */
enum product { PRODUCT_STREAM, PRODUCT_PROFILE, PRODUCT_REPORT };

struct filter {
	const char *output_path;
	enum product
	    product;	  /* set it before filter_start, and if it is known before filter_parse */
	bool bare;	  /* the stream has no #prof-1 marks */
	bool force;	  /* see program/guard.h */
	bool abbreviates; /* the output may have the abbreviated spelling */
	struct reader_rules rules;

	/* For a product that is not a stream. */
	const struct format *format; /* the format that it has or resembles, or NULL */
	bool is_readable;      /* by prof-parse; if that is not known before filter_parse, set it */
	const char *tree_type; /* set it if output_path is a directory, to the type of its files */
	bool is_empty;	       /* set it before filter_finish if it has no functions */

	bool keeps_old_output; /* set it before filter_finish to succeed without writing */

	struct filter *next_output; /* see filter_add_output */

	struct reader in;
	struct output out;
	struct frame_output frames;	    /* writes sample trees to out */
	struct output_directory *directory; /* takes the place of out if there is a tree_type */
	char **command_line;		    /* as it was typed, for advice */
	struct error error;
};

#define OPTION_OUTPUT(filter)                                      \
	OPT_STRING('o', "output", "FILE", &(filter)->output_path,  \
		   "write to FILE, replacing it only on success"), \
	    OPTION_FORCE(&(filter)->force)
#define OPTION_FORCE(target) \
	OPT_FLAG(0, "force", target, "replace the output even if that loses a profile")
#define OPTION_BARE(filter) OPT_FLAG(0, "bare", &(filter)->bare, "write no #prof-1 marks")
#define OPTION_ABBREVIATE(filter)                         \
	OPT_FLAG(0, "abbreviate", &(filter)->abbreviates, \
		 "spell each name of a sample profile only once")
#define OPTIONS_READER(filter)                                  \
	OPT_FLAG(0, "partial", &(filter)->rules.partial,        \
		 "accept a stream that is truncated or empty"), \
	    OPT_FLAG(0, "strict", &(filter)->rules.strict,      \
		     "refuse a stream that has no #prof-1 marks")

/*
 * The common options: FILTER_OPTIONS for a filter that writes a stream, and REPORT_OPTIONS for one
 * that writes anything else.
 */
#define FILTER_OPTIONS(filter) OPTION_OUTPUT(filter), OPTION_BARE(filter), OPTIONS_READER(filter)
#define REPORT_OPTIONS(filter) OPTION_OUTPUT(filter), OPTIONS_READER(filter)

/* Calls options_parse. If that or anything later fails, the next stage is told so. */
struct operands filter_parse(struct filter *filter, const struct program *program, int argc,
			     char *argv[]);

/* Opens the output and writes the opening mark. Inputs are opened as they are reached. */
bool filter_start(struct filter *filter, struct operands inputs);

/*
 * Returns the next record, or NULL at the end of the input, after an error, or once the output has
 * failed.
 */
static inline struct record *
filter_next(struct filter *filter)
{
	return output_failed(&filter->out) ? NULL : reader_next(&filter->in);
}

/*
 * Copies the line of the last record read to the output, which is faster than printing the record.
 */
static inline void
filter_pass(struct filter *filter)
{
	write_line(&filter->out, reader_line(&filter->in));
}

/*
 * Opens a further output of a started filter. Only the members of further that describe an output
 * are used. All outputs have the same guards, and filter_finish replaces none until all are whole.
 */
bool filter_add_output(struct filter *filter, struct filter *further, struct operands inputs);

/* Opens a further output for a report, such as a log, under the same guard as the main one. */
bool report_open(struct filter *filter, struct output *out, const char *path);

/* Commits the output, or reports the error and leaves it untouched. Returns the exit status. */
int filter_finish(struct filter *filter);

/* The release of LLVM that PROF_LLVM names, or 0. It exits if that is no release. */
uint64_t llvm_from_environment(void);

#endif
