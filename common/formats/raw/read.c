/*
 * The reader of raw profiles, which a running program writes. It checks every byte of one input,
 * and reports what is wrong with it. Profiles are added one run of the program at a time, so a pipe
 * of any length takes little memory.
 */
#include <inttypes.h>

#include "formats/raw/check.h"
#include "formats/raw/commit.h"
#include "formats/raw/emit.h"
#include "formats/shared/format.h"

static bool
emits_each_profile(const struct read_options *options)
{
	return options->each || options->salvage || options->salvages_counters;
}

/* Adds the pending profiles, each of which is of a different binary. */
static void
take_pending(struct raw_worker *worker, const struct import *import)
{
	const size_t count = worker->pending.len;

	add_pending(worker, import, 1, 0);
	for (size_t i = 0; emits_each_profile(import->options) && i < count; i++) {
		const struct pending_profile *pending = &worker->pending.items[i];
		struct binary_sum *binary = pending->binary;

		import_note(import, "version %" PRIu64, pending->profile.header.flags);
		raw_sums_emit(&binary->shares->sums, &binary->layout, EMIT_AS_STORED, import);
		raw_sums_free(&binary->shares->sums);
	}
	worker_clear(worker);
}

/* Emits all the sums, and frees them. */
static void
flush(struct raw_worker *worker, const struct import *import)
{
	struct binary_set *binaries = worker->binaries;

	take_pending(worker, import);
	binary_set_gather(binaries);
	for (size_t i = 0; i < binaries->list.len; i++) {
		struct binary_sum *binary = binaries->list.items[i];

		if (binary->shares->sums.profiles)
			raw_sums_emit(&binary->shares->sums, &binary->layout, EMIT_AS_STORED,
				      import);
	}
	emit_trace(worker, import, 1);
	binary_set_drop(binaries, binaries->list.len);
}

/* Whether the profile can make an indirect call or be the target of one. */
static bool
has_addresses(const struct pending_profile *pending)
{
	return pending->fingerprint.base || pending->nvtables ||
	       pending->binary->layout.with_values.len;
}

/*
 * Checks one more profile. Profiles stay pending until their run ends, because an indirect call may
 * lead into any module of the process.
 */
static enum check_result
read_profile(struct raw_worker *worker, const struct import *import)
{
	struct pending_profile pending;
	const bool may_refuse = worker->pending.len == 0 || worker->pending.len >= MOST_MODULES;
	const enum check_result result = identify_next_profile(worker, may_refuse, &pending);

	if (result != CHECK_MORE)
		return result;
	if (worker_holds(worker, worker->pending.len, pending.binary) ||
	    worker->pending.len >= MOST_MODULES) {
		const size_t modules = worker->pending.len;

		take_pending(worker, import);
		/* Free memory between runs, unless this run alone filled it. */
		if (binary_set_is_full(worker->binaries) && worker->binaries->list.len > modules)
			return CHECK_NO_ROOM;
	}
	if (!check_profile(worker, &pending))
		return CHECK_FAILED;
	if (like_llvm.leaves_foreign_targets ||
	    (worker->pending.len == 1 && !has_addresses(&pending)))
		take_pending(worker, import);
	return CHECK_MORE;
}

static bool
raw_read(struct import *import)
{
	struct binary_set binaries;
	struct raw_worker worker = {.binaries = &binaries};
	enum check_result result;

	if (import->source->bytes.len >= 16)
		import->version = (uint32_t)load64(import->source->bytes.ptr + 8,
						   raw_is_big_endian(import->source->bytes));
	binary_set_init(&binaries, 1);
	worker_start(&worker, import, false);
	do {
		uint64_t salvaged = import->salvaged->count;

		result = read_profile(&worker, import);
		/*
		 * A salvage removes functions from the layout, so the next profile must not reuse
		 * it.
		 */
		if (result == CHECK_NO_ROOM ||
		    (result == CHECK_MORE && import->salvaged->count != salvaged))
			flush(&worker, import);
	} while (result == CHECK_MORE || result == CHECK_NO_ROOM);
	if (result == CHECK_DONE || import->options->salvage)
		flush(&worker, import);
	else if (import->options->each)
		take_pending(&worker, import);
	worker_free(&worker);
	binary_set_free(&binaries);
	return result == CHECK_DONE;
}

const struct format format_raw = {
    .name = "raw",
    .families = FAMILY_BIT(FAMILY_INSTR),
    .sniff = raw_sniff,
    .read = raw_read,
};
