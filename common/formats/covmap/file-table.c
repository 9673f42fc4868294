/* Reads the file tables of a covmap section, and resolves their relative paths. */
#include "formats/covmap/file-table.h"

#include <inttypes.h>

#include "base/policy.h"
#include "codec/inflate.h"
#include "codec/md5.h"
#include "coverage/source-path.h"
#include "io/file-path.h"

/* A path as the compiler wrote it, with its directory. */
struct path_spelling {
	struct span path;
	const struct cov_source *source;
};

static const struct cov_source *
find_source(struct file_tables *tables, struct span directory, struct span name, struct buf *joined)
{
	const bool is_absolute = like_llvm.keeps_paths_as_written ? span_starts(name, SPAN("/"))
								  : path_is_absolute(name);

	if (is_absolute && like_llvm.keeps_paths_as_written)
		return cov_set_source(&tables->names, name);
	joined->len = 0;
	if (directory.len && !is_absolute) {
		buf_put(joined, directory);
		buf_putc(joined, '/');
	}
	buf_put(joined, name);

	struct path_spelling *spelling = map_get_text(&tables->spellings, buf_view(joined));

	if (!spelling) {
		struct buf path = {0};

		if (like_llvm.keeps_paths_as_written)
			buf_clean_path(&path, buf_view(joined));
		else
			source_path_resolve(&path, SPAN(""), buf_view(joined));
		spelling = arena_alloc(&tables->names.arena, sizeof *spelling);
		*spelling =
		    (struct path_spelling){arena_span(&tables->names.arena, buf_view(joined)),
					   cov_set_source(&tables->names, buf_view(&path))};
		map_put_text(&tables->spellings, spelling);
		buf_free(&path);
	}
	return spelling->source;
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
		const struct span name = cur_span(c, cur_uleb(c));
		const uint64_t cost = (uint64_t)name.len + directory.len;

		if (name.len + (path_is_absolute(name) ? 0 : directory.len) > LIMIT_PATH_BYTES)
			cur_error(c, "a path is longer than the limit of %" PRIu32 " bytes",
				  LIMIT_PATH_BYTES);
		else if (cost > budget)
			cur_error(c,
				  "the paths pass the limit of %" PRIu32 " times their stored size",
				  LIMIT_PATH_GROWTH);
		else if (like_llvm.keeps_paths_as_written && (!starts_with_directory || i == 0))
			table->sources[i] = cov_set_source(&tables->names, name);
		else
			table->sources[i] = find_source(tables, directory, name, &scratch);
		if (starts_with_directory && i == 0)
			directory = tables->compilation_dir && *tables->compilation_dir
					? span_of(tables->compilation_dir)
					: name;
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

void
file_tables_free(struct file_tables *tables)
{
	map_free(&tables->by_id);
	map_free(&tables->spellings);
	cov_set_free(&tables->names);
}
