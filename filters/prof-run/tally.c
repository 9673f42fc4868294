#include "tally.h"

#include <unistd.h>

#include "presum/put.h"
#include "profile/merge.h"

#define RECENT "recent.prof"   /* the groups that are in memory */
#define EARLIER "earlier.prof" /* the merge of those that were */

enum { READ_SIZE = 1 << 20, MOST_HELD = 256 << 20, MERGE_MEMORY = 1 << 30 };

void
tally_init(struct tally *tally, struct spool *spool, const struct read_options *options)
{
	*tally =
	    (struct tally){.spool = spool, .options = options, .folder.groups = &tally->groups};
	groups_init(&tally->groups, 1);
}

static void
hold_trace(void *traces, struct record *record)
{
	record_print(traces, record);
}

static bool
read_whole(int fd, struct buf *into, struct error *error)
{
	ssize_t got;

	into->len = 0;
	while ((got = read(fd, buf_reserve(into, READ_SIZE), READ_SIZE)) > 0)
		into->len += (size_t)got;
	return got == 0 || fail_errno(error, "cannot read it");
}

bool
tally_add(struct tally *tally, int fd, struct error *error)
{
	if (!read_whole(fd, &tally->file, error))
		return false;

	struct source source = {
	    .name = tally->spool->path, .bytes = buf_view(&tally->file), .at_end = true};
	const struct import import = {.source = &source,
				      .options = tally->options,
				      .sink = {hold_trace, &tally->traces},
				      .error = error};
	enum fold_step step;

	do
		step = fold_check_next(&tally->folder, &import, false);
	while (step == FOLD_CHECKED);
	if (step == FOLD_END && tally->folder.parts.len) {
		fold_commit(&tally->folder, &import, 1, 0);
		fold_end_run(&tally->folder, &import, 1);
	} else {
		error_set(error, "expected a raw profile, found none");
	}
	fold_abandon(&tally->folder);

	return !failed(error);
}

static bool
write_groups(struct tally *tally, struct output *out, struct error *error)
{
	const struct import import = {.source = &(struct source){.name = out->name},
				      .options = tally->options,
				      .sink = output_sink(out),
				      .error = error};

	write_open_mark(out);
	for (size_t i = 0; i < tally->groups.list.len; i++) {
		struct group *group = tally->groups.list.items[i];

		if (group->lanes->sums.profiles)
			raw_sums_put(&group->lanes->sums, &group->layout, PUT_AS_STORED, &import);
	}
	output_write(out, buf_view(&tally->traces));
	write_close_mark(out);
	tally->saved_bytes = (uint64_t)lseek(out->fd, 0, SEEK_CUR);
	return true;
}

static void
forget_groups(struct tally *tally)
{
	groups_drop(&tally->groups, tally->groups.list.len);
	buf_free(&tally->traces);
	tally->saved_bytes = 0;
}

bool
tally_write(struct tally *tally, struct output *out, struct error *error)
{
	char *paths[] = {spool_path(tally->spool, SPOOL_SUM "/" RECENT),
			 spool_path(tally->spool, SPOOL_SUM "/" EARLIER)};
	const size_t first = access(paths[0], F_OK) == 0 ? 0 : 1, end = tally->has_earlier ? 2 : 1;
	struct reader reader;
	struct merge merge;

	forget_groups(tally);
	reader_init(&reader, paths + first, end - first, (struct reader_rules){.strict = true},
		    error);
	merge_init(&merge, (struct merge_rules){SHAPES_ALL, MERGE_MEMORY});
	write_open_mark(out);
	if ((first == end || merge_read(&merge, &reader)) &&
	    merge_finish(&merge, output_sink(out), error))
		write_close_mark(out);
	merge_free(&merge);
	reader_free(&reader);
	free(paths[0]);
	free(paths[1]);
	return !failed(error);
}

static bool
write_stream(struct tally *tally, struct spool_name name,
	     bool (*fill)(struct tally *, struct output *, struct error *), struct error *error)
{
	char *path = spool_path(tally->spool, name.text);
	struct output out = {0};
	const bool ok = output_open(&out, path, error) && fill(tally, &out, error) &&
			output_commit(&out, error);

	output_discard(&out);
	free(path);
	return ok;
}

/* Binaries share most of their functions, so their merge is far smaller than their groups. */
static bool
compact(struct tally *tally, struct error *error)
{
	struct spool_name next;

	tally->has_earlier =
	    spool_begin_sum(tally->spool, &next, error) &&
	    write_stream(tally, spool_name("%s/" EARLIER, next.text), tally_write, error) &&
	    spool_switch_sum(tally->spool, error);
	return tally->has_earlier;
}

bool
tally_save(struct tally *tally, struct error *error)
{
	struct spool_name next;

	return spool_begin_sum(tally->spool, &next, error) &&
	       (!tally->has_earlier ||
		spool_link(tally->spool, SPOOL_SUM "/" EARLIER,
			   spool_name("%s/" EARLIER, next.text).text, error)) &&
	       write_stream(tally, spool_name("%s/" RECENT, next.text), write_groups, error) &&
	       spool_switch_sum(tally->spool, error) &&
	       (tally->groups.size + tally->traces.len <= MOST_HELD || compact(tally, error));
}

void
tally_free(struct tally *tally)
{
	folder_free(&tally->folder);
	groups_free(&tally->groups);
	buf_free(&tally->file);
	buf_free(&tally->traces);
}
