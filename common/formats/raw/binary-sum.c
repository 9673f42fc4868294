#include "formats/raw/binary-sum.h"

#include "base/cpu.h"
#include "base/sort.h"

/*
 * The memory budget for the sums starts small, because inputs mostly come binary by binary. It
 * rises to the last budget when a binary that was already emitted appears again.
 */
enum { FIRST_BUDGET = 8 << 20, LAST_BUDGET = 32 << 20, NAMES_BUDGET = 32 << 20 };

void
binary_set_init(struct binary_set *binaries, unsigned nthreads)
{
	*binaries = (struct binary_set){.nthreads = nthreads, .budget = FIRST_BUDGET};
	pthread_mutex_init(&binaries->lock, NULL);
}

static void
binary_sum_free(struct binary_sum *binary, unsigned nthreads)
{
	for (unsigned i = 0; i < nthreads; i++)
		raw_sums_free(&binary->shares[i].sums);
	raw_layout_free(&binary->layout);
	map_free(&binary->targets);
	free(binary);
}

void
binary_set_free(struct binary_set *binaries)
{
	for (size_t i = 0; i < binaries->list.len; i++)
		binary_sum_free(binaries->list.items[i], binaries->nthreads);
	free(binaries->list.items);
	map_free(&binaries->by_layout);
	map_free(&binaries->by_header_hash);
	map_free(&binaries->by_records);
	map_free(&binaries->emitted_before);
	name_list_free(&binaries->names);
	pthread_mutex_destroy(&binaries->lock);
}

static void
enlist(struct binary_set *binaries, struct binary_sum *binary)
{
	const struct raw_layout *layout = &binary->layout;
	const size_t sums = raw_counter_count(layout) * sizeof(uint64_t);

	if (!layout->lacks_names)
		map_set_id(&binaries->by_records, binary->fingerprint.records, binary);
	*ARRAY_PUSH(binaries->list) = binary;
	map_put_id(&binaries->by_layout, binary->fingerprint.layout, binary);
	map_set_id(&binaries->by_header_hash, binary->fingerprint.header_hash, binary);
	binaries->size += raw_layout_size(layout) + binary->targets.cap * sizeof(struct map_slot) +
			  binaries->nthreads * (sums + sizeof(struct thread_sum)) + sizeof *binary;
}

static struct binary_sum *
make_binary_sum(struct binary_set *binaries, struct fingerprint fingerprint,
		struct binary_maker maker)
{
	struct binary_sum *binary =
	    xcalloc(1, sizeof *binary + binaries->nthreads * sizeof(struct thread_sum));

	binary->fingerprint = fingerprint;
	binary->layout.names = &binaries->names;
	binaries->names.may_use_threads = true;
	for (unsigned i = 0; i < binaries->nthreads; i++)
		binary->shares[i].first_input = UINT64_MAX;
	if (!maker.fill(binary, maker.context)) {
		binary_sum_free(binary, binaries->nthreads);
		return NULL;
	}
	enlist(binaries, binary);
	return binary;
}

struct binary_sum *
binary_set_find(struct binary_set *binaries, struct fingerprint fingerprint, bool may_refuse,
		struct binary_maker maker)
{
	lock_lending_core(&binaries->lock);

	struct binary_sum *binary = map_get_id(&binaries->by_layout, fingerprint.layout);

	if (!binary && maker.fill) {
		if (map_get_id(&binaries->emitted_before, fingerprint.layout)) {
			binaries->budget = LAST_BUDGET;
			binaries->are_interleaved = true;
		}
		if (!may_refuse || binaries->size <= binaries->budget)
			binary = make_binary_sum(binaries, fingerprint, maker);
	}
	pthread_mutex_unlock(&binaries->lock);
	return binary;
}

bool
binary_set_is_full(struct binary_set *binaries)
{
	lock_lending_core(&binaries->lock);

	const bool are_full = binaries->size > binaries->budget;

	pthread_mutex_unlock(&binaries->lock);
	return are_full;
}

bool
binary_set_would_refuse(struct binary_set *binaries, struct fingerprint fingerprint)
{
	lock_lending_core(&binaries->lock);

	const bool is_known = fingerprint.layout
				  ? map_get_id(&binaries->by_layout, fingerprint.layout)
				  : map_get_id(&binaries->by_header_hash, fingerprint.header_hash);
	const bool would_refuse = !is_known && binaries->size > binaries->budget;

	pthread_mutex_unlock(&binaries->lock);
	return would_refuse;
}

static struct binary_sum *
look_up(struct binary_set *binaries, const struct map *map, uint64_t key)
{
	lock_lending_core(&binaries->lock);

	struct binary_sum *binary = map_get_id(map, key);

	pthread_mutex_unlock(&binaries->lock);
	return binary;
}

bool
binary_set_has_header(struct binary_set *binaries, uint64_t header_hash)
{
	return look_up(binaries, &binaries->by_header_hash, header_hash) != NULL;
}

struct binary_sum *
binary_set_find_records(struct binary_set *binaries, uint64_t records)
{
	return look_up(binaries, &binaries->by_records, records);
}

static int
compare_shares(const struct thread_sum *a, const struct thread_sum *b)
{
	return a->first_input != b->first_input ? COMPARE(a->first_input, b->first_input)
						: COMPARE(a->first_offset, b->first_offset);
}

static int
compare_binaries(const void *a, const void *b)
{
	return compare_shares((*(struct binary_sum *const *)a)->shares,
			      (*(struct binary_sum *const *)b)->shares);
}

void
binary_set_gather(struct binary_set *binaries)
{
	for (size_t i = 0; i < binaries->list.len; i++) {
		struct binary_sum *binary = binaries->list.items[i];
		struct thread_sum *all = binary->shares;

		for (struct thread_sum *share = all + 1; share < all + binaries->nthreads;
		     share++) {
			raw_sums_absorb(&all->sums, &share->sums, &binary->layout);
			all->last_input = MAX(all->last_input, share->last_input);
			if (compare_shares(share, all) < 0) {
				all->first_input = share->first_input;
				all->first_offset = share->first_offset;
			}
		}
	}
	sort_stable(binaries->list.items, binaries->list.len, sizeof *binaries->list.items,
		    compare_binaries);
}

void
binary_set_drop(struct binary_set *binaries, size_t count)
{
	const size_t before = binaries->list.len;

	binaries->list.len = binaries->size = 0;
	map_free(&binaries->by_layout);
	map_free(&binaries->by_header_hash);
	map_free(&binaries->by_records);
	for (size_t i = 0; i < before; i++) {
		struct binary_sum *binary = binaries->list.items[i];
		const bool is_empty = binary->shares->sums.profiles == 0;

		if (i < count && !is_empty)
			map_set_id(&binaries->emitted_before, binary->fingerprint.layout, binaries);
		if (i < count || is_empty)
			binary_sum_free(binary, binaries->nthreads);
		else
			enlist(binaries, binary);
	}
	if (binaries->list.len == 0 && name_list_size(&binaries->names) > NAMES_BUDGET)
		name_list_free(&binaries->names);
}
