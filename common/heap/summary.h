/* What LLVM's files and reports say of a heap profile as a whole. */
#ifndef HEAP_SUMMARY_H
#define HEAP_SUMMARY_H

#include "heap/heap.h"

/* In the order of a file. LLVM calls no context hot unless a compiler is asked to. */
enum heap_figure {
	HEAP_CONTEXTS,
	HEAP_COLD_CONTEXTS,
	HEAP_HOT_CONTEXTS,
	HEAP_MOST_COLD_BYTES,
	HEAP_MOST_WARM_BYTES,
	HEAP_MOST_HOT_BYTES,
	HEAP_FIGURES
};

/* As in LLVM, a stack that has several blocks is judged by the first. */
void heap_summarize(const struct heap *heap, uint64_t figures[HEAP_FIGURES]);

#endif
