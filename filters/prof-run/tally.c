#include "tally.h"

#include <unistd.h>

#include "profile/merge.h"

#define RECENT "recent.prof"   /* a copy of the sums that are in memory */
#define EARLIER "earlier.prof" /* the merge of the sums that were dropped */

enum { READ_SIZE = 1 << 20, MOST_HELD = 256 << 20, MERGE_MEMORY = 1 << 30 };

void
tally_init(struct tally *tally, struct spool *spool, const struct read_options *options,
	   bool is_continuous)
{
	*tally = (struct tally){.spool = spool, .is_continuous = is_continuous};
	tally->presum = presum_new((struct presum_options){.reading = options,
							   .threads = 1,
							   .is_continuous = is_continuous,
							   .keeps_layouts = true});
}

static bool
append_file(int fd, struct buf *into, struct error *error)
{
	ssize_t got;

	while ((got = read(fd, buf_reserve(into, READ_SIZE), READ_SIZE)) > 0)
		into->len += (size_t)got;
	return got == 0 || fail_errno(error, "cannot read it");
}

bool
tally_add(struct tally *tally, const struct raw_file *files, size_t count, struct error *error)
{
	size_t *ends = xcalloc(count, sizeof *ends);

	tally->file.len = 0;
	for (size_t i = 0; i < count && append_file(files[i].fd, &tally->file, error); i++)
		ends[i] = tally->file.len;
	if (!failed(error))
		presum_add_bytes(tally->presum, tally->spool->path, tally->file.data, ends, count,
				 error);
	free(ends);
	return !failed(error);
}

static void
write_traces(void *out, size_t file, struct span lines)
{
	(void)file;
	output_write(out, lines);
}

static bool
write_recent(struct tally *tally, struct output *out, struct error *error)
{
	(void)error;
	write_open_mark(out);
	presum_emit(tally->presum, &(struct presum_receiver){.sink = output_sink(out),
							     .context = out,
							     .take_traces = write_traces});
	write_close_mark(out);
	tally->saved_bytes = (uint64_t)lseek(out->fd, 0, SEEK_CUR);
	return true;
}

static void
forget_recent(struct tally *tally)
{
	presum_drop_emitted(tally->presum);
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

	forget_recent(tally);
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

/*
 * Merges the recent sums into the earlier ones, and frees their memory. Binaries share most of
 * their functions, so the merge is far smaller than their separate sums.
 */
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
	       write_stream(tally, spool_name("%s/" RECENT, next.text), write_recent, error) &&
	       spool_switch_sum(tally->spool, error) &&
	       (presum_size(tally->presum) <= MOST_HELD || compact(tally, error));
}

void
tally_free(struct tally *tally)
{
	presum_free(tally->presum);
	buf_free(&tally->file);
}
