/* The reports on sample profiles differ only in how they list functions. */
#ifndef FORMATS_SAMPLE_REPORT_H
#define FORMATS_SAMPLE_REPORT_H

#include "formats/sample/writer.h"

/* Writes a report: calls list_functions, and then adds the other parts that the options ask for. */
bool sample_report(struct sample_writer *w, void (*list_functions)(struct sample_writer *w));

#endif
