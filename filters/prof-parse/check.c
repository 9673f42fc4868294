#include "check.h"

#include "formats/raw/skim.h"

enum { MOST_HELD = 64 << 20 }; /* bytes of a file that repeats its profiles */

static bool
open_input(const struct check *c)
{
	return source_open(c->import->source, c->inputs->files.items[c->index].path,
			   c->import->error);
}

static bool
start_again(const struct check *c)
{
	fold_abandon(c->folder);
	error_clear(c->import->error);
	source_close(c->import->source);
	return open_input(c);
}

/* Many runs in one file are better read one at a time. */
static bool
is_concatenation(const struct folder *folder)
{
	const struct part *parts = folder->parts.items;

	for (size_t i = 1; folder->end > MOST_HELD && i < folder->parts.len; i++)
		if (parts[i].group == parts[0].group)
			return true;
	return false;
}

static enum fold_step
check_whole(const struct check *c)
{
	enum fold_step step = FOLD_FAILED;

	if (source_fill(c->import->source, MOST_HELD, c->import->error))
		do
			step = fold_check_next(c->folder, c->import, c->may_refuse);
		while (step == FOLD_CHECKED && !is_concatenation(c->folder));
	return step;
}

/* One thread at a time, since the next file is probably of the same binary, and can be skimmed. */
static enum fold_step
check_newcomer(struct check *c)
{
	static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&turn);

	enum fold_step step = start_again(c) ? skim_raw(c->folder, c->import) : FOLD_FAILED;

	if (step == FOLD_UNEXPECTED && c->may_refuse && groups_are_full(c->folder->groups))
		step = FOLD_FULL;
	c->was_newcomer = step != FOLD_END && step != FOLD_FULL;
	if (c->was_newcomer && start_again(c))
		step = check_whole(c);
	pthread_mutex_unlock(&turn);
	return step;
}

static enum fold_step
check_raw(struct check *c)
{
	if (c->import->source->at_end)
		return check_whole(c);

	const enum fold_step step = skim_raw(c->folder, c->import);

	if (step == FOLD_UNEXPECTED)
		return check_newcomer(c);
	return step == FOLD_END || !start_again(c) ? step : check_whole(c);
}

static bool
has_outline(const struct inputs *inputs, size_t index, uint64_t outline)
{
	char room[4096];

	return index < inputs->files.len && inputs->files.items[index].is_file &&
	       indexed_outline(file_head(inputs->files.items[index].path, room, sizeof room)) ==
		   outline;
}

/* A layout pays only if it is used again, which that of a sparse file seldom is. */
static enum fold_step
check_indexed(const struct check *c, uint64_t outline)
{
	if (!has_outline(c->inputs, c->index + 1, outline) &&
	    !(c->index && has_outline(c->inputs, c->index - 1, outline)))
		return FOLD_FAILED;

	const enum fold_step step = skim_indexed(c->folder, c->import, false, c->may_refuse);

	return step == FOLD_UNEXPECTED && start_again(c)
		   ? skim_indexed(c->folder, c->import, true, c->may_refuse)
		   : step;
}

enum fold_step
check_input(struct check *c)
{
	if (!open_input(c))
		return FOLD_FAILED;
	if (raw_sniff(c->import->source->bytes))
		return check_raw(c);

	const uint64_t outline = indexed_outline(c->import->source->bytes);

	return outline ? check_indexed(c, outline) : FOLD_FAILED;
}
