#include "formats/shared/import.h"

#include <stdio.h>

void
import_format(const struct import *import, struct type type, unsigned llvm,
	      const char *const *flags)
{
	struct record format = fact_record(KIND_FORMAT, SPAN(""));
	ARRAY(struct field) fields = {0};

	if (llvm)
		*ARRAY_PUSH(fields) = (struct field){.tag = TAG_LLVM, .value = llvm};
	for (; flags && *flags; flags++)
		*ARRAY_PUSH(fields) = (struct field){.tag = TAG_FLAG, .text = span_of(*flags)};
	format.described = type;
	format.fields = fields.items;
	format.nfields = (uint32_t)fields.len;
	import_emit(import, &format);
	free(fields.items);
}

void
import_note(const struct import *import, const char *format, ...)
{
	char line[1024] = "#file ";
	size_t len = strlen(line);
	va_list args;

	if (!import->options->each)
		return;
	va_start(args, format);
	vsnprintf(line + len, sizeof line - len, format, args);
	va_end(args);
	import_emit(import, &(struct record){.key = span_of(line)});
}

bool
import_salvage(const struct import *import)
{
	if (!import->options->salvage || import->error->is_elsewhere)
		return false;

	struct error warning = {0};

	error_expect_details(&warning, import->error->problem, "%s", import->error->details);
	error_set(&warning, "%s; left out", import->error->text);
	error_in_file(&warning, import->source->name);
	warn_recurring_of(import->salvaged, &warning);
	error_clear(import->error);
	return true;
}

struct cursor
import_slurp(const struct import *import, const char *section)
{
	source_slurp(import->source, import->error);
	return cur_over(import->source->bytes, section, import->error);
}
