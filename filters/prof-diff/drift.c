/* Compares where two sample profiles have a function's counts and calls. drift.h says why. */
#include "drift.h"

#include "base/sort.h"

enum {
	MIN_SAMPLES = 100, /* with fewer in either profile, a function or callee is not judged */
	MAX_SHIFT = 64,	   /* the most lines by which an edit is looked for */
};

/* These are shares of a function's samples. */
#define MIN_SHIFT_GAIN 0.25	/* how much better a shift must make the profiles overlap */
#define MIN_SHIFTED_OVERLAP 0.7 /* and how well they must then overlap */
#define MIN_MISSING 0.5		/* the share on lines that B lacks, to call those lines gone */

/* A stretch of one profile's spots. */
struct spots {
	struct spot *items;
	size_t len;
	uint64_t sum;
};

static int
compare_spots(const void *left, const void *right)
{
	const struct spot *a = left, *b = right;

	if (a->function != b->function)
		return COMPARE(a->function, b->function);
	return a->callee != b->callee ? COMPARE(a->callee, b->callee)
				      : COMPARE(a->offset, b->offset);
}

/*
 * Discriminators are left out: they depend on how a build was optimised, so they differ between
 * two profiles of the same source.
 */
static void
add_spot(struct drift *drift, enum side side, size_t function, size_t callee, struct sample at)
{
	*ARRAY_PUSH(drift->spots[side]) =
	    (struct spot){function, callee, place_major(at.place), .count = at.count};
}

/* Adds a frame's lines and call targets, and the call site that the frame is inlined at. */
static void
add_frame(struct drift *drift, struct changes *changes, enum side side, const struct weighed *frame)
{
	const struct record *record = frame->record;
	const size_t function = changes_index(changes, record_function(record));
	struct record caller = *record;
	struct step site;

	for (uint32_t i = 0; i < record->ncounts; i++)
		add_spot(drift, side, function, NO_CALLEE, record->samples[i]);
	for (const struct field *f = record->fields; f < record->fields + record->nfields; f++)
		if (f->tag == TAG_CALL)
			add_spot(drift, side, function, changes_index(changes, f->text),
				 (struct sample){f->place, f->value});
	if (path_pop(&caller.key, &site) && !site.mark)
		add_spot(drift, side, changes_index(changes, record_function(&caller)), function,
			 (struct sample){site.place, record->heat});
}

static void
collect_spots(struct drift *drift, struct changes *changes, enum side side)
{
	for (size_t i = 0; i < changes->records[side].len; i++)
		add_frame(drift, changes, side, &changes->records[side].items[i]);

	struct spot *spots = drift->spots[side].items;
	size_t kept = 0;

	sort_stable(spots, drift->spots[side].len, sizeof *spots, compare_spots);
	for (size_t i = 0; i < drift->spots[side].len; i++)
		if (kept && compare_spots(&spots[kept - 1], &spots[i]) == 0)
			spots[kept - 1].count =
			    saturating_add(spots[kept - 1].count, spots[i].count);
		else
			spots[kept++] = spots[i];
	drift->spots[side].len = kept;
}

/* Returns the index of the first spot that does not sort before wanted. */
static size_t
lower_bound(const struct spot *spots, size_t count, struct spot wanted)
{
	size_t low = 0;

	while (low < count) {
		const size_t middle = low + (count - low) / 2;

		if (compare_spots(&spots[middle], &wanted) < 0)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/* Returns a function's lines, or its calls of one callee. */
static struct spots
spots_of(const struct drift *drift, enum side side, size_t function, size_t callee)
{
	struct spot *all = drift->spots[side].items;
	const size_t count = drift->spots[side].len;
	const size_t first = lower_bound(all, count, (struct spot){function, callee, .offset = 0});
	struct spots spots = {0};

	for (size_t i = first; i < count && all[i].function == function && all[i].callee == callee;
	     i++)
		spots = (struct spots){all + first, spots.len + 1,
				       saturating_add(spots.sum, all[i].count)};
	return spots;
}

/* Returns a spot of A, or NULL. */
static struct spot *
find_spot(const struct drift *drift, size_t function, size_t callee, uint32_t offset)
{
	const struct spot wanted = {function, callee, .offset = offset};
	struct spot *spots = drift->spots[BEFORE].items;
	const size_t count = drift->spots[BEFORE].len, at = lower_bound(spots, count, wanted);

	return at < count && compare_spots(&spots[at], &wanted) == 0 ? &spots[at] : NULL;
}

static const struct spot *
spot_at(struct spots spots, int64_t offset)
{
	if (!spots.len || offset < 0 || offset > UINT32_MAX)
		return NULL;

	const struct spot wanted = {spots.items->function, spots.items->callee,
				    .offset = (uint32_t)offset};

	return bsearch(&wanted, spots.items, spots.len, sizeof wanted, compare_spots);
}

/* Returns the smaller of a line's share in A, and the share of the line shift further down in B. */
static double
line_overlap(struct spots a, size_t index, struct spots b, int shift)
{
	const struct spot *other = spot_at(b, (int64_t)a.items[index].offset + shift);

	return other ? MIN((double)a.items[index].count / (double)a.sum,
			   (double)other->count / (double)b.sum)
		     : 0;
}

/*
 * Looks for one edit that explains B: lines were inserted or deleted at some point, and all the
 * lines after it shifted alike. Returns the index of the first line that shifted, or a.len if no
 * such edit makes the profiles overlap clearly better.
 */
static size_t
find_shift(struct spots a, struct spots b)
{
	double *in_place = xcalloc(a.len + 1, sizeof *in_place); /* overlap of the first i lines */
	size_t first_shifted = a.len;

	for (size_t i = 0; i < a.len; i++)
		in_place[i + 1] = in_place[i] + line_overlap(a, i, b, 0);

	double best = MAX(in_place[a.len] + MIN_SHIFT_GAIN, MIN_SHIFTED_OVERLAP);

	for (int shift = -MAX_SHIFT; shift <= MAX_SHIFT && best < 1; shift++) {
		double shifted = 0;

		for (size_t i = a.len, above = a.len; i-- > 0;) {
			/* The lines that a deletion removed overlap with nothing. */
			while (above && a.items[above - 1].offset >=
					    (int64_t)a.items[i].offset + MIN(shift, 0))
				above--;
			shifted += line_overlap(a, i, b, shift);
			if (in_place[above] + shifted > best) {
				best = in_place[above] + shifted;
				first_shifted = i;
			}
		}
	}
	free(in_place);
	return first_shifted;
}

/*
 * Marks the lines that have shifted, and those that B lacks if they hold most of the samples. A
 * few missing lines prove nothing, since optimisation removes lines from one build and not another.
 */
static void
mark_lines(struct spots a, struct spots b)
{
	const size_t first_shifted = find_shift(a, b);
	double missing = 0;

	for (size_t i = 0; i < a.len; i++)
		if (!spot_at(b, a.items[i].offset))
			missing += (double)a.items[i].count / (double)a.sum;
	for (size_t i = 0; i < a.len; i++)
		a.items[i].has_drifted |= i >= first_shifted || (missing >= MIN_MISSING &&
								 !spot_at(b, a.items[i].offset));
}

/*
 * Marks the calls of one callee that B lacks, and their lines, if B calls it from a line that A
 * does not. A call that is merely absent from B may just not have been sampled.
 */
static void
mark_calls(const struct drift *drift, struct spots a, struct spots b)
{
	bool has_new_site = false;

	for (size_t i = 0; i < b.len; i++)
		has_new_site |= b.items[i].count && !spot_at(a, b.items[i].offset);
	for (struct spot *call = a.items; has_new_site && call < a.items + a.len; call++) {
		if (spot_at(b, call->offset))
			continue;

		struct spot *line = find_spot(drift, call->function, NO_CALLEE, call->offset);

		call->has_drifted = true;
		if (line)
			line->has_drifted = true;
	}
}

void
drift_find(struct drift *drift, struct changes *changes)
{
	for (enum side side = BEFORE; side < SIDES; side++)
		collect_spots(drift, changes, side);
	for (size_t i = 0; i < drift->spots[BEFORE].len;) {
		const struct spot *first = &drift->spots[BEFORE].items[i];
		const struct spots a = spots_of(drift, BEFORE, first->function, first->callee);
		const struct spots b = spots_of(drift, AFTER, first->function, first->callee);

		i += a.len;
		if (MIN(a.sum, b.sum) < MIN_SAMPLES)
			continue;
		if (first->callee == NO_CALLEE)
			mark_lines(a, b);
		else
			mark_calls(drift, a, b);
	}
}

bool
has_drifted(const struct drift *drift, size_t function, size_t callee, uint64_t place)
{
	const struct spot *spot = find_spot(drift, function, callee, place_major(place));

	return spot && spot->has_drifted;
}

void
drift_free(struct drift *drift)
{
	for (enum side side = BEFORE; side < SIDES; side++)
		free(drift->spots[side].items);
}
