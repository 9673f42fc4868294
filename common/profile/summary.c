/*
 * Computes a profile's summary as LLVM does, and the hot and cold thresholds that follow from it.
 */
#include "profile/summary.h"

#include <inttypes.h>

#include "base/sort.h"

const uint32_t standard_cutoffs[STANDARD_CUTOFFS] = {
    10000,  100000, 200000, 300000, 400000, 500000, 600000, 700000,
    800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999,
};

void
summary_add_counters(struct summary *summary, const struct record *record)
{
	if (record->ncounts == 0 || record_field(record, TAG_PSEUDO))
		return;
	summary_add_function(summary, record->counts[0]);

	uint64_t largest = 0;

	for (uint32_t i = 1; i < record->ncounts; i++)
		largest = MAX(largest, record->counts[i]);
	summary->max_internal_count = MAX(summary->max_internal_count, largest);
	if (largest == 0 && record->counts[0] == 0) {
		/* Most functions of a large program never ran. */
		summary->small[0] += record->ncounts;
		summary->counts += record->ncounts;
		return;
	}
	for (uint32_t i = 0; i < record->ncounts; i++)
		summary_add_count(summary, record->counts[i]);
}

/* Walks the counts from the largest down, taking all that are equal together. */
struct descent {
	const struct summary *summary;
	struct keyed *large; /* rising */
	size_t large_left, small_left;
	uint64_t sum;
	struct summary_entry reached;
};

static bool
descend(struct descent *d)
{
	uint64_t count, times = 0;

	if (d->large_left) {
		count = d->large[d->large_left - 1].key;
		for (; d->large_left && d->large[d->large_left - 1].key == count; d->large_left--)
			times++;
	} else {
		while (d->small_left && !d->summary->small[d->small_left - 1])
			d->small_left--;
		if (!d->small_left)
			return false;
		count = --d->small_left;
		times = d->summary->small[count];
	}
	d->sum += count * times;
	d->reached.min_count = count;
	d->reached.counts += times;
	return true;
}

void
summary_entries(const struct summary *summary, const uint32_t *cutoffs, size_t count,
		struct summary_entry *entries)
{
	struct descent d = {.summary = summary,
			    .large = xmalloc_array(summary->large.len, sizeof *d.large),
			    .large_left = summary->large.len,
			    .small_left = SMALL_COUNTS};

	for (size_t i = 0; i < summary->large.len; i++)
		d.large[i] = (struct keyed){.key = summary->large.items[i]};
	sort_keyed(d.large, summary->large.len);
	for (size_t i = 0; i < count; i++) {
		uint64_t wanted =
		    scale_down(summary->total, (struct ratio){cutoffs[i], CUTOFF_SCALE});

		while (d.sum < wanted && descend(&d))
			continue;
		entries[i] = d.reached;
		entries[i].cutoff = cutoffs[i];
	}
	free(d.large);
}

void
summary_print_entries(struct buf *out, const struct summary *summary,
		      const struct summary_entry *entries, size_t count)
{
	buf_puts(out, "Detailed summary:\n");
	for (const struct summary_entry *e = entries; e < entries + count; e++) {
		/* In single precision, to print LLVM's digits. */
		float blocks =
		    summary->counts ? 100.F * (float)e->counts / (float)summary->counts : 0;
		float share = (float)e->cutoff / (float)CUTOFF_SCALE * 100;

		buf_printf(out,
			   "%" PRIu64 " blocks (%.2f%%) with count >= %" PRIu64
			   " account for %0.6g%% of the total counts.\n",
			   e->counts, (double)blocks, e->min_count, (double)share);
	}
}

void
summary_free(struct summary *summary)
{
	free(summary->large.items);
}

uint64_t
summary_threshold(const struct summary *summary, struct threshold threshold)
{
	struct summary_entry entry;
	size_t at = 0;

	if (threshold.count != COUNT_UNSET)
		return threshold.count;
	while (at < STANDARD_CUTOFFS - 1 && standard_cutoffs[at] < threshold.cutoff)
		at++;
	summary_entries(summary, &standard_cutoffs[at], 1, &entry);
	return entry.min_count;
}
