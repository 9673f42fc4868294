/* Turns the stretches of a module into trees of contexts. */
#include "attribute.h"
#include "contexts.h"
#include "preinline.h"
#include "samples/canonical.h"
#include "samples/nesting.h"
#include "samples/trim.h"

static void
decide_inlining(struct context_tree *tree, struct module *module, struct module_probes *probes)
{
	struct code_sizes sizes = {0};

	for (size_t i = 0; i < module->functions.len; i++)
		if (module->functions.items[i]->has_run)
			code_sizes_add(&sizes, module, module->functions.items[i], probes);
	preinline(tree, &sizes);
	code_sizes_free(&sizes);
}

void
build_contexts(struct trees *trees, struct contexts *contexts, struct module *module, bool by_probe)
{
	const bool nests = contexts->preinlines && !contexts->stays_unnested;
	struct trees unnested = {0}, *result = nests ? &unnested : trees;
	struct module_probes probes = {0};
	struct context_tree tree;

	result->type =
	    (struct type){KIND_CONTEXT, (by_probe ? SUFFIX_PROBE : 0) |
					    (module->has_fs_discriminators ? SUFFIX_FS : 0)};
	context_tree_init(&tree, result, (uint32_t)contexts->max_depth);
	if (by_probe) {
		module_probes_open(&probes, module);
		attribute_by_probe(&tree, &contexts->unwinder, &probes,
				   !contexts->ignores_tail_calls);
	} else {
		attribute_by_line(&tree, &contexts->unwinder, module,
				  !contexts->ignores_tail_calls);
	}
	if (contexts->preinlines)
		decide_inlining(&tree, module, by_probe ? &probes : NULL);
	context_tree_finish(&tree);
	context_tree_free(&tree);
	module_probes_close(&probes);
	if (nests) {
		trees_nest(trees, &unnested, false);
		trees_drop_initialisers(trees);
	}
	trees_sort_roots(trees);
	trees_free(&unnested);
}
