#include "base/policy.h"

#include <stdio.h>
#include <stdlib.h>

/* Holds the drop-in's name, a space and its command. */
#define LLVM_MESSAGES "PROF_LLVM_MESSAGES"

struct llvm_policies like_llvm;

void
policy_work_as_llvm(void)
{
	like_llvm.leaves_foreign_targets = like_llvm.skips_unusable_functions = true;
	like_llvm.misplaces_head_counts = like_llvm.drops_undescribed_stacks = true;
	like_llvm.guesses_caller_sizes = true;
	like_llvm.keeps_first_shape = like_llvm.matches_fewer_names =
	    like_llvm.counts_inlinees_twice = true;
	like_llvm.ignores_trace_weights = like_llvm.accepts_empty_results = true;
	like_llvm.writes_only_asked_parts = like_llvm.names_only_own_targets = true;
	like_llvm.keeps_static_spellings = like_llvm.writes_gcc_version_704 = true;
	like_llvm.reports = true;
	like_llvm.keeps_paths_as_written = like_llvm.chooses_first_map = true;
	like_llvm.wraps_counts = like_llvm.takes_only_maps = true;
}

void
policy_speak_as_llvm(const char *name, const char *command)
{
	char value[2048];

	snprintf(value, sizeof value, "%.1024s %s", name, command);
	setenv(LLVM_MESSAGES, value, 1);
	policy_inherit();
}

void
policy_inherit(void)
{
	const char *value = getenv(LLVM_MESSAGES);
	const char *space = value ? strrchr(value, ' ') : NULL;

	like_llvm.messages = value != NULL;
	like_llvm.name = space ? span_between(value, space) : SPAN("prof-llvm");
	like_llvm.command = span_of(space ? space + 1 : value ? value : "");
}
