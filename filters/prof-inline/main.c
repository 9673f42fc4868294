/* prof-inline - replay inlining decisions on a sample profile */
#include "decide.h"
#include "program/filter.h"
#include "report/replay.h"
#include "samples/emit.h"
#include "samples/merge.h"

static const char *const scopes[] = {"Function", "Module", NULL};
static const char *const fallbacks[] = {"Original", "AlwaysInline", "NeverInline", NULL};

struct request {
	const char *replay_path, *log_path;
	int format;
	bool verbose;
	struct policy policy;
};

static bool
check_samples(const struct profile *profile, struct error *error)
{
	for (enum family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
		if (family != FAMILY_SAMPLE && profile_has(profile, family))
			return fail(error, "expected a sample profile, found %s records",
				    family_name(family));
	return true;
}

static void
replay(struct filter *filter, struct profile *profile, struct trees *trees, struct request *r)
{
	struct trees decided = {0};
	struct output log = {0};

	if (check_inline_trees(trees, r->policy.remarks.all.len > 0, &filter->error) &&
	    (!r->log_path || report_open(filter, &log, r->log_path))) {
		r->policy.log = r->log_path ? &log : NULL;
		decide_inlining(&decided, trees, &r->policy);
		remarks_report_unused(&r->policy.remarks, r->verbose);
		profile_emit_rest(profile, decided.type, output_sink(&filter->out));
		trees_write(&decided, &filter->frames);
		if (r->log_path)
			output_commit(&log, &filter->error);
		r->policy.log = NULL;
	}
	trees_free(&decided);
}

static bool
is_standard(const char *path)
{
	return strcmp(path, "-") == 0;
}

static void
check_usage(const struct request *r, struct operands inputs, const char *output_path)
{
	bool reads_stdin = inputs.count == 0;

	for (size_t i = 0; i < inputs.count; i++)
		reads_stdin |= is_standard(inputs.words[i]);
	if (r->replay_path && is_standard(r->replay_path) && reads_stdin)
		misuse("the remarks and the stream cannot both be standard input");
	if (r->log_path && strcmp(r->log_path, output_path ? output_path : "-") == 0)
		misuse("--remarks and the stream cannot go to the same place; use -o");
}

int
main(int argc, char *argv[])
{
	struct filter filter = {.rules.refuses_addresses = true};
	struct request r = {.format = SITE_DEFAULT};
	const struct option options[] = {
	    OPT_STRING(0, "replay", "FILE", &r.replay_path, "follow the remarks in FILE"),
	    OPT_CHOICE(0, "scope", "SCOPE", &r.policy.scope, scopes,
		       "replay in the callers that remarks name (Function, the default) or in all"),
	    OPT_CHOICE(0, "fallback", "FALLBACK", &r.policy.fallback, fallbacks,
		       "what to do with a call that has no remark; the default is Original"),
	    OPT_CHOICE(0, "format", "FORMAT", &r.format, site_formats,
		       "how remarks spell a call site; by default a column is optional"),
	    OPT_NUMBER(0, "hot-count", "N", &r.policy.hot_count, 0, UINT64_MAX,
		       "without --replay, keep inlined only the frames with N samples or more"),
	    OPT_FLAG(0, "no-merge-inlinee", &r.policy.entry_only,
		     "when a frame is no longer inlined, give its callee only its entry count"),
	    OPT_STRING(0, "remarks", "FILE", &r.log_path, "write every decision to FILE"),
	    OPT_FLAG('v', "verbose", &r.verbose, "name every remark that matched nothing"),
	    FILTER_OPTIONS(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-inline", "[--replay file] [options] [stream ...]",
					"Replay inlining decisions on a sample profile.", options,
					DIALECT_POSIX};
	struct operands inputs = filter_parse(&filter, &program, argc, argv);
	struct profile profile;
	struct trees trees;

	check_usage(&r, inputs, filter.output_path);
	if (r.replay_path && r.policy.hot_count) {
		warn("--hot-count is ignored with --replay, under which opt applies no hotness "
		     "test; pipe the result to prof-inline --hot-count to apply one");
		r.policy.hot_count = 0;
	}
	if (filter_start(&filter, inputs) && r.replay_path)
		remarks_read(&r.policy.remarks, r.replay_path, r.format, &filter.error);
	if (profile_read_trees(&profile, &trees, SHAPES_ALL, &filter.in) &&
	    check_samples(&profile, &filter.error))
		replay(&filter, &profile, &trees, &r);
	trees_free(&trees);
	profile_free(&profile);
	remarks_free(&r.policy.remarks);
	return filter_finish(&filter);
}
