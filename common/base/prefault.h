/*
 * Has the kernel clear new pages on another core, before they are needed. A stage that builds large
 * trees would otherwise spend a tenth of its time on that, while the pipeline waits for it.
 */
#ifndef BASE_PREFAULT_H
#define BASE_PREFAULT_H

#include <stddef.h>

/* Only a hint. The memory keeps its contents, and may be used or freed at any time. */
void prefault(void *memory, size_t size);

#endif
