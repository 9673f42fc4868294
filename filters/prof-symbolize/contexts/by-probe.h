/* Builds a sample profile whose places are pseudo-probes, by llvm-profgen's rules. */
#ifndef PROF_SYMBOLIZE_BY_PROBE_H
#define PROF_SYMBOLIZE_BY_PROBE_H

#include "../module.h"
#include "object/pseudo-probes.h"
#include "samples/tree.h"

bool module_has_probes(const struct module *module);

/* Fills empty trees from the counts of the functions that have run, and from the branches. */
void build_by_probe(struct trees *trees, struct module *module);

/* The rest is shared with profiles of contexts. */

struct module_probes {
	struct module *module;
	struct pseudo_probes table;
	struct pooled_name **names; /* of the probed functions, by number; NULL until needed */
	ARRAY(const struct probe_scope *) path; /* see list_scopes */
};

/* Call it once has_run is set. After a failure, which goes to the module's error, there are no
 * probes. */
void module_probes_open(struct module_probes *probes, struct module *module);
void module_probes_close(struct module_probes *probes);

struct pooled_name *scope_name(struct module_probes *probes, const struct probe_scope *scope);

/*
 * Sets probes->path to a scope and its callers, innermost first, as far as their calls are known.
 */
void list_scopes(struct module_probes *probes, const struct probe_scope *scope);

/* The probes from one instruction of a function to another. */
struct probe_list {
	const struct pseudo_probe *const *items;
	size_t len;
};

struct probe_list probes_between(const struct module_probes *probes, uint64_t first, uint64_t last);

/* The function that starts at an address, or NULL. Probes need no debug information. */
struct function *probed_callee(struct module *module, uint64_t address);

static inline uint64_t
probe_place(const struct pseudo_probe *probe)
{
	return place_of(probe->index, probe->discriminator);
}

/* Adds to the sample at a place, and to the frame's total. */
void frame_add_sample(struct trees *trees, struct frame *frame, uint64_t place, uint64_t count);

#endif
