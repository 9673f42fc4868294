/* Counts the samples by what became of them, and tells the user. */
#include "account.h"

#include <inttypes.h>

#include "base/diag.h"
#include "base/sort.h"
#include "contexts/by-probe.h"
#include "stream/address.h"

enum { MOST_MODULES_NAMED = 3 };

static const char *const fate_phrases[FATE_COUNT] = {
    [FATE_USED] = "used",
    [FATE_OTHER_MODULE] = "in modules that were not given",
    [FATE_NO_DEBUG_INFO] = "without debug information",
    [FATE_ONLY_LINES] = "in code with line tables only",
    [FATE_NO_PROBES] = "in code without pseudo-probes (see --no-probes)",
    [FATE_OTHER_EVENT] = "of other events",
    [FATE_NO_BRANCHES] = "without branch stacks",
    [FATE_IN_PROLOGUE] = "in prologues and epilogues, where stacks lack a caller",
    [FATE_LOST] = "lost by the kernel",
};

static enum fate
fate_at(enum result result, struct module *module, uint64_t address)
{
	const struct function *function = module_function_at(module, address);

	if (!function)
		return module ? FATE_NO_DEBUG_INFO : FATE_OTHER_MODULE;
	if (function->has_only_lines && result == RESULT_PROFILE &&
	    !(function->has_debug_info && module_has_probes(module)))
		return FATE_ONLY_LINES;
	return function->has_debug_info || function->has_only_lines || result == RESULT_STACKS
		   ? FATE_USED
		   : FATE_NO_DEBUG_INFO;
}

uint64_t
account_add(struct account *account, struct recorded_module *recorded, uint64_t offset,
	    uint64_t count)
{
	const uint64_t address = recorded->module ? link_address(recorded, offset) : ELSEWHERE;
	const enum fate fate = fate_at(account->result, recorded->module, address);
	struct function *function = module_function_at(recorded->module, address);

	if (fate == FATE_USED && function)
		function->samples = saturating_add(function->samples, count);
	account->samples[fate] = saturating_add(account->samples[fate], count);
	recorded->samples = saturating_add(recorded->samples, count);
	return address;
}

/* Returns the recorded modules by falling number of samples. The caller frees the list. */
static struct keyed *
rank_modules(const struct catalog *catalog)
{
	struct keyed *ranked = xmalloc_array(catalog->recorded.len, sizeof *ranked);

	for (size_t i = 0; i < catalog->recorded.len; i++)
		ranked[i] = (struct keyed){~catalog->recorded.items[i]->samples,
					   catalog->recorded.items[i]};
	sort_keyed(ranked, catalog->recorded.len);
	return ranked;
}

static void
put_other_modules(struct buf *text, const struct catalog *catalog)
{
	struct keyed *ranked = rank_modules(catalog);
	size_t named = 0;

	for (size_t i = 0; i < catalog->recorded.len && named <= MOST_MODULES_NAMED; i++) {
		const struct recorded_module *recorded = ranked[i].item;

		if (recorded->module || !recorded->samples)
			continue;
		buf_puts(text, named ? ", " : " (");
		buf_put(text, ++named > MOST_MODULES_NAMED ? SPAN("...") : recorded->path);
	}
	buf_puts(text, named ? ")" : "");
	free(ranked);
}

static void
put_account(struct buf *text, const struct account *account, const struct catalog *catalog)
{
	uint64_t total = 0;

	for (enum fate fate = 0; fate < FATE_COUNT; fate++)
		total = saturating_add(total, account->samples[fate]);
	buf_printf(text, "of %" PRIu64 " %s", total, account->counts_ranges ? "ranges" : "samples");
	for (enum fate fate = 0; fate < FATE_COUNT; fate++) {
		if (fate == FATE_USED || account->samples[fate])
			buf_printf(text, ", %" PRIu64 " %s", account->samples[fate],
				   fate_phrases[fate]);
		if (fate == FATE_OTHER_MODULE && account->samples[fate])
			put_other_modules(text, catalog);
	}
}

/* A profile's lines count from each function's declaration, and without that match nothing. */
static bool
check_declarations(const struct account *account, const struct catalog *catalog)
{
	if (account->samples[FATE_ONLY_LINES] <= account->samples[FATE_USED])
		return true;
	for (size_t i = 0; i < catalog->modules.len; i++) {
		const struct module *module = catalog->modules.items[i];

		for (size_t j = 0; j < module->functions.len; j++) {
			if (module->functions.items[j]->has_only_lines)
				return fail(catalog->error,
					    "%s: it has line tables only, which do not say where "
					    "functions are declared: build it with -g, or add "
					    "-fdebug-info-for-profiling",
					    module->code->path);
		}
	}
	return true;
}

bool
account_check(const struct account *account, const struct catalog *catalog)
{
	struct buf text = {0};

	if (!catalog_check(catalog))
		return false;
	for (size_t i = 0; i < catalog->given.len && account->result != RESULT_STACKS; i++) {
		const struct given_binary *given = &catalog->given.items[i];

		if (given->is_operand && given->module && !given->module->debug)
			return fail_without_debug_info(given->module);
	}
	if (!check_declarations(account, catalog))
		return false;
	if (account->samples[FATE_USED])
		return true;
	if (!catalog->recorded.len)
		return fail(catalog->error, "the recording has no samples; record for longer, or "
					    "more often with perf record -F");
	put_account(&text, account, catalog);
	for (size_t i = 0; i < catalog->recorded.len; i++)
		if (span_is(catalog->recorded.items[i]->path, MODULE_LINK_ADDRESSES))
			buf_puts(&text, "; " NO_MAPPINGS);
	error_set(catalog->error, "the profile would be empty: %s", buf_string(&text));
	buf_free(&text);
	return false;
}

static void
list_modules(const struct catalog *catalog)
{
	struct keyed *ranked = rank_modules(catalog);

	for (size_t i = 0; i < catalog->recorded.len; i++) {
		const struct recorded_module *recorded = ranked[i].item;

		if (recorded->samples)
			inform("%10" PRIu64 "  %.*s  %s", recorded->samples,
			       SPAN_BRIEF(recorded->path),
			       recorded->module ? recorded->module->code->path : "not given");
	}
	free(ranked);
}

static bool
has_twin_in_use(const struct catalog *catalog, const struct binary *binary)
{
	for (size_t i = 0; binary->id.len && i < catalog->modules.len; i++)
		if (span_equal(catalog->modules.items[i]->code->id, binary->id))
			return true;
	return false;
}

void
account_report(const struct account *account, const struct catalog *catalog, bool is_verbose)
{
	struct buf text = {0};
	bool has_losses = false;

	for (size_t i = 0; i < catalog->given.len; i++) {
		const struct given_binary *given = &catalog->given.items[i];

		if (given->is_operand && !given->module && !has_twin_in_use(catalog, given->binary))
			warn("%s: the recording has no samples in it", given->binary->path);
	}
	for (enum fate fate = FATE_USED + 1; fate < FATE_COUNT; fate++)
		has_losses |= account->samples[fate] != 0;
	put_account(&text, account, catalog);
	if (has_losses || is_verbose)
		inform("%s", buf_string(&text));
	/* Interrupts break a few ranges in any recording. */
	if (account->bad_ranges > (is_verbose ? 0 : account->ranges / 100))
		inform("of %" PRIu64 " ranges between branches, %" PRIu64
		       " cannot have run straight through, and are left out",
		       account->ranges, account->bad_ranges);
	if (is_verbose)
		list_modules(catalog);
	buf_free(&text);
}
