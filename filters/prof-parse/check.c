#include "check.h"

#include "formats/raw/skim.h"

enum { MOST_HELD = 64 << 20 }; /* bytes of a file that repeats its profiles */

static bool
start_again(struct folder *folder, const struct import *import, const char *path)
{
	fold_abandon(folder);
	error_clear(import->error);
	source_close(import->source);
	return source_open(import->source, path, import->error);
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
check_raw(struct folder *folder, const struct import *import, const char *path, bool may_refuse)
{
	enum fold_step step = FOLD_FAILED;

	if (!import->source->at_end) {
		step = skim_raw(folder, import);
		if (step == FOLD_END || !start_again(folder, import, path))
			return step;
	}
	if (source_fill(import->source, MOST_HELD, import->error))
		do
			step = fold_check_next(folder, import, may_refuse);
		while (step == FOLD_CHECKED && !is_concatenation(folder));
	return step;
}

static bool
has_outline(const struct inputs *inputs, size_t index, uint64_t outline)
{
	char room[4096];

	return index < inputs->files.len && inputs->files.items[index].is_file &&
	       indexed_outline(file_head(inputs->files.items[index].path, room, sizeof room)) ==
		   outline;
}

enum fold_step
check_input(struct folder *folder, const struct import *import, const struct inputs *inputs,
	    size_t index, bool may_refuse)
{
	const char *path = inputs->files.items[index].path;

	if (!source_open(import->source, path, import->error))
		return FOLD_FAILED;
	if (raw_sniff(import->source->bytes))
		return check_raw(folder, import, path, may_refuse);

	/* A layout pays only if it is used again, which that of a sparse file seldom is. */
	const uint64_t outline = indexed_outline(import->source->bytes);

	if (!outline || !(has_outline(inputs, index + 1, outline) ||
			  (index && has_outline(inputs, index - 1, outline))))
		return FOLD_FAILED;

	const enum fold_step step = skim_indexed(folder, import, false, may_refuse);

	return step == FOLD_UNEXPECTED && start_again(folder, import, path)
		   ? skim_indexed(folder, import, true, may_refuse)
		   : step;
}
