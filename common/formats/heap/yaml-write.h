/* Writes heap profiles as YAML, both for the yaml format and for the report in show.c. */
#ifndef FORMATS_HEAP_YAML_WRITE_H
#define FORMATS_HEAP_YAML_WRITE_H

#include "formats/shared/format.h"
#include "heap/heap.h"

/* Returns whether a reader would take this text for a name rather than a GUID. */
bool yaml_can_name_function(struct span text);

/* Appends the summary, which is a YAML comment at the start of LLVM's reports. */
void yaml_put_summary(struct buf *out, const struct heap *heap, const uint64_t *figures);

/* Writes the profile itself. Without with_names it gives only GUIDs, as LLVM does. */
void yaml_put_heap(struct output *out, const struct heap *heap, bool with_names);

bool heap_yaml_write(struct profile *profile, const struct write_options *options,
		     struct output *out, struct error *error);

extern const struct format format_heap_show;

#endif
