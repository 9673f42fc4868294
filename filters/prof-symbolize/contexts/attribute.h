/* Gives the counts of a module's stretches to contexts, by llvm-profgen's rules. */
#ifndef PROF_SYMBOLIZE_ATTRIBUTE_H
#define PROF_SYMBOLIZE_ATTRIBUTE_H

#include "by-probe.h"
#include "context-tree.h"
#include "unwind.h"

void attribute_by_line(struct context_tree *tree, struct unwinder *unwinder, struct module *module,
		       bool restores_tail_calls);
void attribute_by_probe(struct context_tree *tree, struct unwinder *unwinder,
			struct module_probes *probes, bool restores_tail_calls);

#endif
