/* Counts instructions from the ranges that ran between taken branches. */
#include <inttypes.h>

#include "job.h"

/* Interrupts and patched code put a few addresses out of place in any recording. */
enum { FEWEST_MISFITS = 4, MOST_MISFITS_PERCENT = 25 };

/*
 * Without a build id the limit is much lower, since a small edit moves only the functions after it.
 * It counts the addresses that are inside an instruction. Those prove that the build is another,
 * except in a kernel, which rewrites its own code.
 */
enum { FEWEST_INSIDE = 2, MOST_INSIDE_PERCENT = 1 };

struct fit {
	uint64_t addresses, misfits;
	uint64_t inside; /* the misfits that are in the middle of a compiler's instruction */
};

static void
count_fit(struct fit *fit, struct module *module, uint64_t address, bool is_branch)
{
	const struct function *function = module_function_at(module, address);

	if (!function)
		return;

	const struct site site = module_site(module, address);

	fit->addresses++;
	/* In enum instruction_kind, the branches are INSTRUCTION_CALL and those after it. */
	fit->misfits +=
	    !site.function || (is_branch && site_instruction(site)->kind < INSTRUCTION_CALL);
	fit->inside += !site.function && function->has_debug_info;
}

static bool
check_addresses_fit(struct module *module)
{
	struct fit fit = {0};

	for (size_t i = 0; i < module->samples.len; i++)
		count_fit(&fit, module, module->samples.items[i].address, false);
	for (size_t i = 0; i < module->ranges.len; i++)
		count_fit(&fit, module, module->ranges.items[i].to, true);

	const bool is_strict = module->is_matched_by_name && !module->patches_itself;

	if ((fit.misfits >= FEWEST_MISFITS &&
	     fit.misfits * 100 > fit.addresses * MOST_MISFITS_PERCENT) ||
	    (is_strict && fit.inside >= FEWEST_INSIDE &&
	     fit.inside * 100 > fit.addresses * MOST_INSIDE_PERCENT))
		return fail(module->error,
			    "wrong binary: %s is not the build that was recorded: %" PRIu64
			    " of the %" PRIu64 " addresses do not fit its instructions",
			    module->code->path, fit.misfits, fit.addresses);
	return true;
}

bool
check_modules(const struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->modules.len; i++)
		if (!module_check(catalog->modules.items[i]) ||
		    !check_addresses_fit(catalog->modules.items[i]))
			return false;
	return true;
}

void
count_ranges(struct module *module, struct account *account)
{
	for (size_t i = 0; i < module->ranges.len; i++) {
		const struct address_pair range = module->ranges.items[i];

		/* Code outside any function, such as the PLT, has no place in a profile. */
		if (!module_function_at(module, range.from) || !range.count)
			continue;

		const struct site first = module_site(module, range.from);
		const struct site last = module_site(module, range.to);

		account->ranges = saturating_add(account->ranges, range.count);
		if (!runs_straight(module, first, last)) {
			account->bad_ranges = saturating_add(account->bad_ranges, range.count);
			continue;
		}
		for (size_t at = first.index; at <= last.index; at++)
			first.function->counts[at] =
			    saturating_add(first.function->counts[at], range.count);
		first.function->has_run = true;
	}
}
