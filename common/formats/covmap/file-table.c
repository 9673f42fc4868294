/* Reads the file tables of a covmap section, and resolves their relative paths. */
#include "formats/covmap/file-table.h"

#include <inttypes.h>

#include "codec/inflate.h"
#include "codec/md5.h"
#include "io/file-path.h"

static bool
is_windows_absolute(struct span path)
{
	return span_starts(path, SPAN("\\\\")) ||
	       (path.len > 2 && path.ptr[1] == ':' && (path.ptr[2] == '\\' || path.ptr[2] == '/'));
}

/* The result is the name itself if that is absolute, or else the new contents of scratch. */
static struct span
resolve(const struct file_tables *tables, struct span directory, struct span name,
	struct buf *scratch)
{
	struct buf joined = {0};

	if (span_starts(name, SPAN("/")) || (!tables->as_llvm && is_windows_absolute(name)))
		return name;
	buf_put(&joined, directory);
	if (directory.len)
		buf_putc(&joined, '/');
	buf_put(&joined, name);
	scratch->len = 0;
	buf_clean_path(scratch, buf_view(&joined));
	buf_free(&joined);
	return buf_view(scratch);
}

/*
 * Every relative name repeats the directory, so a small table could resolve to gigabytes. budget
 * is the number of bytes that the names may take, each counted with its directory.
 */
static void
read_names(struct file_tables *tables, struct file_table *table, struct cursor *c,
	   bool starts_with_directory, uint64_t budget)
{
	struct span directory = SPAN("");
	struct buf scratch = {0};

	for (size_t i = 0; i < table->count && cur_ok(c); i++) {
		struct span name = cur_span(c, cur_uleb(c));
		const uint64_t cost = (uint64_t)name.len + directory.len;

		if (starts_with_directory && i == 0)
			directory = tables->compilation_dir && *tables->compilation_dir
					? span_of(tables->compilation_dir)
					: name;
		else if (starts_with_directory)
			name = resolve(tables, directory, name, &scratch);
		if (MAX(name.len, directory.len) > LIMIT_PATH_BYTES)
			cur_error(c, "a path is longer than the limit of %" PRIu32 " bytes",
				  LIMIT_PATH_BYTES);
		else if (cost > budget)
			cur_error(c,
				  "the paths pass the limit of %" PRIu32 " times their stored size",
				  LIMIT_PATH_GROWTH);
		else
			table->sources[i] = cov_set_source(&tables->names, name);
		budget = saturating_sub(budget, cost);
	}
	buf_free(&scratch);
}

static struct file_table *
decode_table(struct file_tables *tables, struct cursor *c, uint64_t version)
{
	const uint64_t count = cur_uleb(c), size = cur_uleb(c), compressed_size = cur_uleb(c);
	struct file_table *table = arena_alloc(&tables->names.arena, sizeof *table);
	struct buf inflated = {0};
	struct cursor names = *c;

	if (count > LIMIT_UNIT_FILES)
		cur_error(c, "more files than the limit of %" PRIu32, LIMIT_UNIT_FILES);
	if (compressed_size) {
		const struct span stream = cur_span(c, compressed_size);
		struct error why = {0};

		if (cur_ok(c) && !zlib_inflate(&inflated, stream, size, &why))
			cur_error(&names, "%s", why.text);
		names = cur_over(buf_view(&inflated), "inflated file names", c->error);
	}
	table->count = cur_backed(&names, count, 1, "file names");
	table->sources =
	    arena_array(&tables->names.arena, table->count, sizeof(struct cov_source *));
	read_names(tables, table, &names, version >= COVMAP_HAS_COMPILATION_DIR,
		   (uint64_t)c->len * LIMIT_PATH_GROWTH);
	buf_free(&inflated);
	return cur_ok(c) ? table : NULL;
}

static bool
check_version(const struct cursor *c, uint64_t version)
{
	if (version < COVMAP_OLDEST)
		return cur_unsupported(c,
				       "a coverage map of version %" PRIu64 " is from LLVM 10 or "
				       "older; versions %d to %d are supported",
				       version, COVMAP_OLDEST, COVMAP_NEWEST);
	if (version > COVMAP_NEWEST)
		return cur_unsupported(c,
				       "a coverage map of version %" PRIu64 " is too new; "
				       "versions %d to %d are supported",
				       version, COVMAP_OLDEST, COVMAP_NEWEST);
	return true;
}

bool
file_tables_read(struct file_tables *tables, struct cursor *c)
{
	while (covmap_skip_padding(c)) {
		const struct cursor start = *c;

		cur_u32(c); /* the number of functions, which only older versions keep here */

		const uint32_t size = cur_u32(c);

		cur_u32(c); /* the size of their maps, likewise */

		const uint64_t version = (uint64_t)cur_u32(c) + 1;

		if (!cur_ok(c) || !check_version(&start, version))
			return false;

		struct cursor stored = cur_section(c, size, c->section);
		const uint64_t id = md5_id((struct span){(const char *)stored.base, stored.len});

		if (cur_ok(c) && !map_get_id(&tables->by_id, id)) {
			struct file_table *table = decode_table(tables, &stored, version);

			if (table)
				map_put_id(&tables->by_id, id, table);
		}
	}
	return cur_ok(c);
}
