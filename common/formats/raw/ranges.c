#include "formats/raw/ranges.h"

#include <errno.h>
#include <unistd.h>

#include "io/progress.h"

/* Returns the rest of some bytes that start at origin in the input, from an offset on. */
static struct span
bytes_from(struct span bytes, uint64_t origin, uint64_t offset)
{
	return span_after(bytes, (size_t)MIN(offset - origin, bytes.len));
}

/* The file is checked after each read, so that two versions of it are never mixed. */
static void
fill_store(struct ranges *ranges, uint64_t offset, uint64_t size)
{
	const struct source *source = ranges->import->source;
	const uint64_t in_file = saturating_sub((uint64_t)source->status.st_size, offset);
	const size_t wanted = (size_t)MIN(MIN(size, in_file), SIZE_MAX);
	struct error *error = ranges->import->error;
	struct buf *store = &ranges->store;
	struct stat now;
	ssize_t got = 1;

	ranges->offset = offset;
	store->len = 0;
	buf_reserve(store, wanted);
	while (store->len < wanted && (got > 0 || (got < 0 && errno == EINTR))) {
		got = pread(source->fd, store->data + store->len, wanted - store->len,
			    (off_t)(offset + store->len));
		store->len += (size_t)MAX(got, 0);
	}
	progress_count_bytes(store->len);
	if (got < 0 || fstat(source->fd, &now) != 0)
		(void)fail_elsewhere(error, "%s", strerror(errno));
	else if (check_unchanged(&source->status, &now, error))
		return;
	store->len = 0;
}

static struct span
fetch(struct ranges *ranges, uint64_t offset, uint64_t size, uint64_t ahead)
{
	struct source *source = ranges->import->source;
	struct span held = bytes_from(source->bytes, source->offset, offset);

	if (held.len >= size)
		return held;
	if (!ranges->may_seek) {
		source_fill(source, saturating_add(offset - source->offset, size),
			    ranges->import->error);
		return bytes_from(source->bytes, source->offset, offset);
	}
	held = bytes_from(buf_view(&ranges->store), ranges->offset, offset);
	if (held.len >= size)
		return held;
	fill_store(ranges, offset, saturating_add(size, ahead));
	return buf_view(&ranges->store);
}

struct span
ranges_read(struct ranges *ranges, uint64_t offset, uint64_t size)
{
	const struct span bytes = fetch(ranges, offset, size, 0);

	return (struct span){bytes.ptr, bytes.len < size ? 0 : (size_t)size};
}

struct span
ranges_read_on(struct ranges *ranges, uint64_t offset, uint64_t size)
{
	return fetch(ranges, offset, size, CHUNK_BYTES);
}
