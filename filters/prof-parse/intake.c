#include "intake.h"

#include "presum/skim.h"

static bool
open_input(const struct intake *in)
{
	return source_open(in->import->source, in->inputs->files.items[in->index].path,
			   in->import->error);
}

static bool
start_again(const struct intake *in)
{
	fold_abandon(in->folder);
	error_clear(in->import->error);
	source_close(in->import->source);
	return open_input(in);
}

static enum fold_step
check_whole(const struct intake *in)
{
	enum fold_step step = FOLD_FAILED;

	if (source_fill(in->import->source, FOLD_MOST_HELD, in->import->error))
		do
			step = fold_check_next(in->folder, in->import, in->may_refuse);
		while (step == FOLD_CHECKED && !fold_repeats_itself(in->folder, in->import));
	return step == FOLD_CHECKED ? FOLD_DECLINED : step;
}

/* One thread at a time, since the next file is probably of the same binary, and can be skimmed. */
static enum fold_step
check_newcomer(struct intake *in)
{
	pthread_mutex_lock(in->newcomers);

	enum fold_step step = start_again(in) ? skim_raw(in->folder, in->import) : FOLD_FAILED;

	if (step == FOLD_UNEXPECTED && in->may_refuse && groups_are_full(in->folder->groups))
		step = FOLD_FULL;
	in->was_newcomer = step != FOLD_END && step != FOLD_FULL;
	if (in->was_newcomer && start_again(in))
		step = check_whole(in);
	pthread_mutex_unlock(in->newcomers);
	return step;
}

static enum fold_step
check_raw(struct intake *in)
{
	if (in->import->source->at_end)
		return check_whole(in);

	const enum fold_step step = skim_raw(in->folder, in->import);

	if (step == FOLD_UNEXPECTED)
		return check_newcomer(in);
	return step == FOLD_END || !start_again(in) ? step : check_whole(in);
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
check_indexed(const struct intake *in, uint64_t outline)
{
	if (!has_outline(in->inputs, in->index + 1, outline) &&
	    !(in->index && has_outline(in->inputs, in->index - 1, outline)))
		return FOLD_DECLINED;

	const enum fold_step step = skim_indexed(in->folder, in->import, false, in->may_refuse);

	return step == FOLD_UNEXPECTED && start_again(in)
		   ? skim_indexed(in->folder, in->import, true, in->may_refuse)
		   : step;
}

enum fold_step
intake_check(struct intake *in)
{
	if (!open_input(in))
		return FOLD_FAILED;
	if (raw_sniff(in->import->source->bytes))
		return check_raw(in);

	const uint64_t outline = indexed_outline(in->import->source->bytes);

	return outline ? check_indexed(in, outline) : FOLD_DECLINED;
}
