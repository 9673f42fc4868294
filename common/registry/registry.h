/* The list of all formats and reports, and how one is chosen for an input or an output. */
#ifndef REGISTRY_REGISTRY_H
#define REGISTRY_REGISTRY_H

#include "formats/shared/format.h"

/*
 * Every format, in the order in which detection tries them. The row NAME stands for the struct
 * format_NAME, which the format's own file defines.
 */
/* clang-format off */
#define FORMAT_TABLE(ROW) \
	ROW(raw) \
	ROW(indexed) \
	ROW(perf_data) \
	ROW(perf_script) \
	ROW(ranges) \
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
	ROW(gcda) \
	ROW(gcc) \
	ROW(sample_text) \
	ROW(sample_show) \
	ROW(sample_json) \
	ROW(replay) \
	ROW(top_lines) \
	ROW(top) \
	ROW(allocations) \
	ROW(folded) \
	ROW(svg) \
	ROW(pprof) \
	ROW(csv) \
	ROW(report_json) \
	ROW(lcov) \
	ROW(cobertura) \
	ROW(sonarqube) \
	ROW(markdown) \
	ROW(html) \
	ROW(coverage_table) \
	ROW(coverage_source)
/* clang-format on */

#define FORMAT_DECLARATION(name) extern const struct format format_##name;
FORMAT_TABLE(FORMAT_DECLARATION)

/* The formats of FORMAT_TABLE, followed by NULL. */
extern const struct format *const formats[];

/* Returns the format that an open input starts like, or NULL. An unknown format is not an error. */
const struct format *format_recognize(struct source *source, struct error *error);

/*
 * Returns the format to read an open input as. If there is none, sets the error and returns NULL.
 */
const struct format *format_detect(struct source *source, struct error *error);

/*
 * Returns the format of that name or alias that writes the family, or NULL. FAMILY_NONE means any.
 */
const struct format *format_writer(struct span name, enum family family);

/* Whether the format's writer obeys the option of that long name. */
bool format_takes_option(const struct format *format, const char *name);

/*
 * Opens the source, unless it is already open, and returns its format. Returns NULL on an error,
 * and also, with no error, for an empty file if allow_empty is set. The caller closes the source.
 */
const struct format *import_open(struct import *import, const char *path);

/* The initial value of a struct write_options. */
#define WRITE_DEFAULTS                                                                      \
	{                                                                                   \
		.formats = formats, .show.hot = THRESHOLD_HOT,                              \
		.report.thresholds = HEAP_THRESHOLDS_DEFAULT, .instr = INSTR_WRITE_DEFAULTS \
	}

#endif
