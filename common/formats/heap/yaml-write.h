/* Heap profiles as YAML, for the writer of that name and for the report. */
#ifndef FORMATS_HEAP_YAML_WRITE_H
#define FORMATS_HEAP_YAML_WRITE_H

#include "formats/shared/format.h"
#include "heap/heap.h"

/* Whether a reader takes this text for a name, and not for a GUID. */
bool yaml_can_name_function(struct span text);

/* The comment that starts LLVM's reports. */
void yaml_put_summary(struct buf *out, const struct heap *heap, const uint64_t *figures);

/* The document that follows it. LLVM's own has GUIDs even where names are known. */
void yaml_put_heap(struct output *out, const struct heap *heap, bool with_names);

bool heap_yaml_write(struct profile *profile, const struct write_options *options,
		     struct output *out, struct error *error);

extern const struct format format_heap_show;

#endif
