/*
 * codec zlib | gzip | gunzip | unzlib SIZE | unzstd SIZE   standard input to standard output
 * codec md5                                                each line's id, alone and in lanes
 */
#include "codec-input.h"
#include "codec/deflate.h"
#include "codec/inflate.h"
#include "codec/md5.h"
#include "codec/zstd.h"

static void
put_ids(struct buf *out, struct span text)
{
	ARRAY(struct span) lines = {0};

	while (text.len)
		*ARRAY_PUSH(lines) = span_cut(&text, '\n');

	uint64_t *ids = xmalloc_array(lines.len, sizeof *ids);

	md5_ids(lines.items, lines.len, ids);
	for (size_t i = 0; i < lines.len; i++) {
		buf_hex16(out, md5_id(lines.items[i]));
		buf_putc(out, ' ');
		buf_hex16(out, ids[i]);
		buf_putc(out, '\n');
	}
	free(ids);
	free(lines.items);
}

int
main(int argc, char *argv[])
{
	struct span mode = span_of(argc > 1 ? argv[1] : "");
	struct buf in = read_whole(stdin), out = {0};
	struct error error = {0};
	uint64_t size;

	diag_set_program("codec");
	if (span_is(mode, "md5"))
		put_ids(&out, buf_view(&in));
	else if (span_is(mode, "zlib"))
		zlib_deflate(&out, buf_view(&in));
	else if (span_is(mode, "gzip"))
		gzip_deflate(&out, buf_view(&in));
	else if (span_is(mode, "gunzip"))
		gzip_inflate(&out, buf_view(&in), &error);
	else if (span_is(mode, "unzlib") && argc == 3 && parse_decimal(span_of(argv[2]), &size))
		zlib_inflate(&out, buf_view(&in), size, &error);
	else if (span_is(mode, "unzstd") && argc == 3 && parse_decimal(span_of(argv[2]), &size))
		zstd_inflate(&out, buf_view(&in), size, &error);
	else
		misuse("expected md5, zlib, gzip, gunzip, unzlib SIZE or unzstd SIZE");
	if (failed(&error))
		complain("%s", error.text);
	fwrite(buf_view(&out).ptr, 1, out.len, stdout);
	buf_free(&in);
	buf_free(&out);
	return failed(&error) || fflush(stdout) != 0;
}
