/* The foreign formats and reports. Each is one file that defines one of these, and one row. */
#ifndef FORMATS_SHARED_FORMAT_H
#define FORMATS_SHARED_FORMAT_H

#include "formats/shared/import.h"
#include "formats/shared/instr-options.h"
#include "formats/shared/report-options.h"
#include "profile/profile.h"
#include "profile/summary.h"

#define FAMILY_BIT(family) (1U << (family))
#define ANY_FAMILY \
	(FAMILY_BIT(FAMILY_INSTR) | FAMILY_BIT(FAMILY_SAMPLE) | FAMILY_BIT(FAMILY_MEMORY))

/* What reports of any family can be asked for. */
struct show_options {
	bool all_functions;
	const char *function; /* or NULL */
	uint64_t top;	      /* or 0 */
	bool detailed_summary, hot_functions;
	struct threshold hot;
};

struct write_options {
	bool first;	    /* do just as LLVM does, where we would do otherwise */
	uint64_t llvm;	    /* the release that must be able to read it, or 0 to go by the stream */
	enum family family; /* the one being written */
	struct show_options show;
	struct instr_write_options instr;
	struct sample_write_options sample;
	struct memory_write_options memory;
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

/* In the order in which they are tried. Each is defined, as format_NAME, by its own file. */
/* clang-format off */
#define FORMAT_TABLE(ROW) \
	ROW(raw) \
	ROW(indexed) \
	ROW(instr_text) \
	ROW(instr_show) \
	ROW(heap_raw) \
	ROW(heap_yaml) \
	ROW(heap_show) \
	ROW(probes) \
	ROW(probes_yaml) \
	ROW(stream) \
	ROW(extbinary) \
	ROW(sample_binary) \
	ROW(gcc) \
	ROW(sample_text) \
	ROW(sample_show) \
	ROW(sample_json) \
	ROW(replay) \
	ROW(top) \
	ROW(folded) \
	ROW(svg) \
	ROW(pprof) \
	ROW(csv) \
	ROW(report_json)
/* clang-format on */

#define FORMAT_DECLARATION(name) extern const struct format format_##name;
FORMAT_TABLE(FORMAT_DECLARATION)

/* Ends in NULL. */
extern const struct format *const formats[];

/* The format that an open input starts like, or NULL. Only a failure to read is an error. */
const struct format *format_recognize(struct source *source, struct error *error);

/* The format to read an open input as, or NULL and an error. */
const struct format *format_detect(struct source *source, struct error *error);

/* The writer of that name or alias for a family, or NULL. FAMILY_NONE fits any. */
const struct format *format_writer(struct span name, enum family family);

/* Whether the format's writer obeys the option of that long name. */
bool format_takes_option(const struct format *format, const char *name);

/* For --kind: its words, and the families that each allows. The index -1 allows all. */
extern const char *const kind_words[];
unsigned kind_families(int word);

#endif
