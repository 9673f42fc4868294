#include "paths.h"

#include <sys/stat.h>

#include "codec/md5.h"
#include "io/file-path.h"
#include "object.h"

static struct span
without_suffix(struct span path)
{
	const struct span name = path_last_part(path);
	const size_t dot = span_find_last(name, '.');

	path.len -= dot == SPAN_ABSENT ? 0 : name.len - dot;
	return path;
}

void
put_object_stem(struct buf *out, const struct request *request, const char *operand)
{
	const char *place = request->object_directory;
	struct stat status;

	if (!place || !*place) {
		buf_put(out, without_suffix(span_of(operand)));
	} else if (stat(place, &status) == 0 && S_ISDIR(status.st_mode)) {
		buf_puts(out, place);
		buf_puts(out, span_ends(span_of(place), SPAN("/")) ? "" : "/");
		buf_put(out, without_suffix(path_last_part(span_of(operand))));
	} else {
		buf_put(out, without_suffix(span_of(place)));
	}
}

/* Unlike llvm-cov, gcov keeps a ".." unless the directory before it exists. */
void
put_canonical_path(struct buf *out, struct style style, struct span path)
{
	if (style.is_llvm) {
		(style.keeps_dots ? buf_put : buf_clean_path)(out, path);
		return;
	}
	if (span_skip(&path, SPAN("/")))
		buf_putc(out, '/');

	const size_t root = out->len;
	size_t settled = root; /* no ".." can remove what comes before this */
	struct stat status;

	while (path.len) {
		const struct span part = span_cut(&path, '/');
		const bool is_parent = span_is(part, "..");

		if (is_parent && out->len > settled && stat(buf_string(out), &status) == 0) {
			out->len -= path_last_part(buf_view(out)).len;
			out->len -= out->len > root;
		} else if (part.len && !span_is(part, ".")) {
			buf_puts(out, out->len > root ? "/" : "");
			buf_put(out, part);
			settled = is_parent ? out->len : settled;
		}
	}
}

struct span
without_source_prefix(const struct request *request, struct span path)
{
	struct span rest = path;

	return request->source_prefix && *request->source_prefix &&
		       span_skip(&rest, span_of(request->source_prefix)) &&
		       span_skip(&rest, SPAN("/"))
		   ? rest
		   : path;
}

/* Makes one name of a path, with # for each slash and ^ for each "..". */
static void
put_flat_path(struct buf *out, struct span path)
{
	while (path.len) {
		const struct span part = span_cut(&path, '/');

		if (span_is(part, "."))
			continue;
		buf_put(out, span_is(part, "..") ? SPAN("^") : part);
		buf_puts(out, path.len ? "#" : "");
	}
}

static void
put_name(struct buf *out, const struct request *request, struct span path)
{
	if (request->preserves_paths)
		put_flat_path(out, path);
	else
		buf_put(out, path_last_part(path));
}

static void
put_hash(struct buf *out, struct span path)
{
	char digest[MD5_BYTES];

	md5_digest(digest, path);
	buf_puts(out, "##");
	buf_hex(out, (struct span){digest, sizeof digest});
}

void
put_listing_name(struct buf *out, const struct request *request, struct style style,
		 struct span operand, struct span source)
{
	if (request->long_names && !span_equal(operand, source) &&
	    (style.is_llvm || !request->hashes_names)) {
		put_name(out, request, operand);
		buf_puts(out, "##");
	}
	put_name(out, request, source);
	if (request->hashes_names)
		put_hash(out, source);
	buf_puts(out, ".gcov");
}

void
put_data_file_name(struct buf *out, const struct request *request, struct style style,
		   struct span operand)
{
	const struct span name = path_last_part(operand);

	if (!writes_json(request, style)) {
		buf_put(out, name);
		buf_puts(out, ".gcov");
		return;
	}
	buf_put(out, style.names_json_by_stem ? without_suffix(name) : name);
	if (style.names_json_by_stem && request->hashes_names) {
		put_hash(out, operand);
	} else if (style.names_json_by_stem && request->preserves_paths && name.len < operand.len) {
		buf_puts(out, "##");
		put_flat_path(out, without_suffix(operand));
	}
	buf_puts(out, ".gcov.json.gz");
}
