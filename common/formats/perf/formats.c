/* perf.data and perf script's text as formats of input: their samples become address records. */
#include "formats/perf/counts.h"
#include "formats/shared/format.h"

struct counting {
	struct import *import;
	struct address_counts counts;
};

static void
count_sample(void *context, const struct perf_sample *sample)
{
	address_counts_add_sample(&((struct counting *)context)->counts, sample);
}

static bool
salvage(void *context)
{
	return import_salvage(((struct counting *)context)->import);
}

static bool
read_with(bool (*read)(struct recording *, struct source *, struct error *), struct import *import)
{
	struct counting counting = {.import = import};
	struct recording recording = {
	    .visit = count_sample, .salvage = salvage, .context = &counting};
	const bool ok = read(&recording, import->source, import->error);

	if (ok && !counting.counts.samples)
		warn("%s: the recording has no samples", import->source->name);
	if (ok || (import->options->salvage && !import->error->is_elsewhere)) {
		import_format(import, (struct type){.kind = KIND_IP}, 0, NULL);
		address_counts_emit(&counting.counts, &recording, import->sink);
	}
	address_counts_free(&counting.counts);
	recording_free(&recording);
	return ok;
}

static bool
read_data(struct import *import)
{
	return read_with(perf_data_read, import);
}

static bool
read_script(struct import *import)
{
	return read_with(perf_script_read, import);
}

const struct format format_perf_data = {
    .name = "perf-data",
    .families = FAMILY_BIT(FAMILY_ADDRESS),
    .is_binary = true,
    .sniff = perf_data_sniff,
    .read = read_data,
};

const struct format format_perf_script = {
    .name = "perf-script",
    .families = FAMILY_BIT(FAMILY_ADDRESS),
    .sniff = perf_script_sniff,
    .read = read_script,
};
