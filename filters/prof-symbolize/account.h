/* What became of each sample of a recording, so that no loss is hidden. */
#ifndef PROF_SYMBOLIZE_ACCOUNT_H
#define PROF_SYMBOLIZE_ACCOUNT_H

#include "catalog.h"

enum fate {
	FATE_USED,
	FATE_OTHER_MODULE,
	FATE_NO_DEBUG_INFO,
	FATE_ONLY_LINES,
	FATE_NO_PROBES,
	FATE_OTHER_EVENT,
	FATE_NO_BRANCHES,
	FATE_IN_PROLOGUE,
	FATE_LOST,
	FATE_COUNT
};

/* What is made of the samples. It decides how much debug information a sample needs. */
enum result { RESULT_PROFILE, RESULT_LINES, RESULT_STACKS };

/* Set result, and zero the rest. */
struct account {
	enum result result;
	uint64_t samples[FATE_COUNT];
	bool counts_ranges; /* the input has no samples, so its ranges stand in for them */
	uint64_t ranges, bad_ranges;
};

/* Counts samples at an offset of a module. Returns their address as linked, or ELSEWHERE. */
uint64_t account_add(struct account *account, struct recorded_module *recorded, uint64_t offset,
		     uint64_t count);

/* Fails if a binary is of no use, or if no sample is. */
bool account_check(const struct account *account, const struct catalog *catalog);

/* Prints one line, unless every sample was used. If is_verbose, it lists each module too. */
void account_report(const struct account *account, const struct catalog *catalog, bool is_verbose);

#endif
