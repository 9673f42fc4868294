#include "formats/perf/rounds.h"

#include "base/sort.h"

void
rounds_add(struct rounds *rounds, struct span record, uint64_t time, uint64_t origin)
{
	*ARRAY_PUSH(rounds->held) = (struct held_record){time, origin, rounds_size(rounds),
							 (uint32_t)record.len, rounds->current};
	buf_put(&rounds->bytes[rounds->current], record);
	rounds->is_unsorted |= time < rounds->newest;
	rounds->newest = MAX(rounds->newest, time);
}

static int
compare_times(const void *a, const void *b)
{
	return COMPARE(((const struct held_record *)a)->time,
		       ((const struct held_record *)b)->time);
}

void
rounds_next(struct rounds *rounds)
{
	struct held_record *held = rounds->held.items;
	size_t kept = 0;

	if (rounds->is_unsorted)
		sort_stable(held, rounds->held.len, sizeof *held, compare_times);
	for (size_t i = 0; i < rounds->held.len; i++) {
		const char *start = rounds->bytes[held[i].round].data + held[i].start;

		if (held[i].time <= rounds->newest_before)
			rounds->take(rounds->context, (struct span){start, held[i].size},
				     held[i].origin);
		else
			held[kept++] = held[i];
	}
	rounds->held.len = kept;
	rounds->is_unsorted = false;
	rounds->newest_before = rounds->newest;
	rounds->current ^= 1;
	rounds->bytes[rounds->current].len = 0;
}

void
rounds_finish(struct rounds *rounds)
{
	rounds->newest_before = rounds->newest;
	rounds_next(rounds);
	free(rounds->held.items);
	buf_free(&rounds->bytes[0]);
	buf_free(&rounds->bytes[1]);
}
