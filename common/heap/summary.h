/* The summary of a heap profile that LLVM's files and reports hold. */
#ifndef HEAP_SUMMARY_H
#define HEAP_SUMMARY_H

#include "heap/heap.h"

/* In file order. The hot figures stay 0, as LLVM calls no context hot by default. */
enum heap_figure {
	HEAP_CONTEXTS,
	HEAP_COLD_CONTEXTS,
	HEAP_HOT_CONTEXTS,
	HEAP_MOST_COLD_BYTES,
	HEAP_MOST_WARM_BYTES,
	HEAP_MOST_HOT_BYTES,
	HEAP_FIGURES
};

/* Computes the summary. As in LLVM, a stack that is listed several times counts only once. */
void heap_summarize(const struct heap *heap, uint64_t figures[HEAP_FIGURES]);

#endif
