/*
 * Takes the input as a raw or indexed file. If it passes the check that presum makes, the ordinary
 * reader must accept it too, and give the same sum.
 */
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "formats/raw/check.h"
#include "formats/raw/commit.h"
#include "formats/raw/emit.h"
#include "fuzz.h"
#include "presum/check-indexed.h"
#include "registry/registry.h"

enum { MOST_PACKETS = 24 };

/* One way of reading the input. Must not move. */
struct reading {
	struct source source;
	struct read_options options;
	struct recurring salvaged;
	struct import import;
	struct merge merge;
	struct error error, refusal;
	struct output sum;
	size_t profiles; /* that passed the check */
};

static void
add(void *context, struct record *record)
{
	struct reading *r = context;

	merge_add(&r->merge, record, &r->refusal);
}

static void
start(struct reading *r, struct source source)
{
	*r = (struct reading){.source = source};
	r->import = (struct import){.source = &r->source,
				    .options = &r->options,
				    .sink = {add, r},
				    .error = &r->error,
				    .salvaged = &r->salvaged};
	merge_init(&r->merge, (struct merge_rules){.shapes = SHAPES_ALL});
}

static struct span
sum_of(struct reading *r)
{
	merge_finish(&r->merge, output_sink(&r->sum), &r->refusal);
	return buf_view(&r->sum.buf);
}

static void
finish(struct reading *r)
{
	output_discard(&r->sum);
	merge_free(&r->merge);
	arena_free(&r->import.arena);
	source_free(&r->source);
}

/*
 * Each read gets one packet, so that a small input crosses the ends of windows as a large one does.
 */
static struct source
source_in_pieces(struct span bytes, uint64_t *dice)
{
	struct source source = source_over((struct span){bytes.ptr, MIN(bytes.len, 1024)});
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0)
		abort();
	for (struct span rest = span_after(bytes, source.bytes.len); rest.len;) {
		const size_t wanted = bytes.len / MOST_PACKETS + 1 + choose(dice, 64);

		if (write(ends[1], rest.ptr, MIN(wanted, rest.len)) < 0)
			abort();
		rest = span_after(rest, MIN(wanted, rest.len));
	}
	close(ends[1]);
	source.fd = ends[0];
	source.is_open = true;
	source.at_end = false;
	return source;
}

/* A regular file with a short window, so that nearly every range is read by seeking. */
static struct source
source_in_file(struct span bytes)
{
	static FILE *file;
	struct source source = source_over((struct span){bytes.ptr, 8});

	if (!file && !(file = tmpfile()))
		abort();
	source.fd = fileno(file);
	source.at_end = false;
	if (ftruncate(source.fd, 0) != 0 || pwrite(source.fd, bytes.ptr, bytes.len, 0) < 0 ||
	    fstat(source.fd, &source.status) != 0)
		abort();
	return source;
}

static bool
check_in_chunks(struct reading *r, struct span bytes, enum emit_order order)
{
	struct binary_set binaries;
	struct raw_worker worker = {.binaries = &binaries};

	binary_set_init(&binaries, 1);
	worker_start(&worker, &r->import, !r->source.is_open);

	const bool ok = (raw_sniff(bytes) ? check_all_profiles(&worker, false)
					  : check_indexed(&worker, false)) == CHECK_DONE;

	if (ok) {
		r->profiles = worker.pending.len;
		add_pending(&worker, &r->import, 1, 0);
		emit_trace(&worker, &r->import, 1);
	}
	for (size_t i = 0; ok && i < binaries.list.len; i++)
		raw_sums_emit(&binaries.list.items[i]->shares->sums,
			      &binaries.list.items[i]->layout, order, &r->import);
	worker_free(&worker);
	binary_set_free(&binaries);
	return ok;
}

/* Targets are found by their stored hashes, and the two ways differ only where those are false. */
static bool
has_false_hashes(const struct format *format, struct span bytes)
{
	struct reading r;

	start(&r, source_over(bytes));
	r.options.verify = true;

	const bool has = !format->read(&r.import) && strstr(r.error.text, "stored hash");

	finish(&r);
	return has;
}

static void
compare(struct reading *chunked, struct span bytes)
{
	struct reading whole;

	start(&whole, source_over(bytes));

	const struct format *format = format_detect(&whole.source, &whole.error);
	const bool ok = format->read(&whole.import);
	const struct span expected = sum_of(&whole), found = sum_of(chunked);

	/*
	 * A profile that repeats an earlier one's records passes the check with its names unread.
	 */
	const bool lacks_only_names = chunked->profiles > 1 && strstr(whole.error.text, "name");

	if (!ok ? !lacks_only_names
		: (!failed(&whole.refusal) && !span_equal(expected, found) &&
		   !has_false_hashes(format, bytes))) {
		printf("finding: %s\nread:\n%.*sin chunks:\n%.*s", whole.error.text,
		       (int)expected.len, expected.ptr, (int)found.len, found.ptr);
		fflush(stdout);
		abort();
	}
	finish(&whole);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct span bytes = {(const char *)data, size};
	uint64_t dice = checksum_crc32(bytes);
	struct reading r;

	if (!raw_sniff(bytes) && !indexed_header_hash(bytes))
		return INPUT_UNWANTED;
	start(&r, one_in(&dice, 2)   ? source_in_pieces(bytes, &dice)
		  : raw_sniff(bytes) ? source_in_file(bytes)
				     : source_over(bytes));
	if (check_in_chunks(&r, bytes, one_in(&dice, 2) ? EMIT_SORTED : EMIT_AS_STORED))
		compare(&r, bytes);
	finish(&r);
	return 0;
}
