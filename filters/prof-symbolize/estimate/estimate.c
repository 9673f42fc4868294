/* Takes each instruction to have run as often as it was sampled. */
#include "estimate.h"

void
estimate_counts(struct module *module)
{
	for (size_t i = 0; i < module->samples.len; i++) {
		const struct sampled_address sample = module->samples.items[i];
		const struct site site = module_site(module, sample.address);

		if (site.function) {
			site.function->counts[site.index] += sample.count;
			site.function->has_run = true;
		}
	}
}
