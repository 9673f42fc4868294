/*
 * Chooses the file of each page. The page of a source is coverage/PATH.html, as in llvm-cov, with
 * the path confined to that folder. If that cannot be, the page is other/NUMBER.html.
 */
#include "base/utf8.h"
#include "io/file-path.h"
#include "report/html/site.h"

/* What file systems take, less some room in the path for the report's own directory. */
enum { NAME_BYTES = 255, PATH_BYTES = 768 };

static bool
suits_file_systems(struct span name)
{
	if (name.len > PATH_BYTES)
		return false;
	for (size_t at = 0, step; at < name.len; at += step)
		if (!(step = utf8_printable_length(span_after(name, at))))
			return false;
	while (name.len)
		if (span_cut(&name, '/').len > NAME_BYTES)
			return false;
	return true;
}

/* The page of a source "a" has the name that the directory of a source "a.html/b" needs. */
static bool
leads_through_page(const struct map *taken, struct span name)
{
	for (size_t at = 0; at < name.len; at++) {
		const struct span directory = {name.ptr, at};

		if (name.ptr[at] == '/' && span_ends(directory, SPAN(".html")) &&
		    map_get_text(taken, directory))
			return true;
	}
	return false;
}

static struct span
usual_name(struct site *site, struct span path, struct buf *name)
{
	name->len = 0;
	buf_puts(name, "coverage/");
	buf_confined_path(name, path);
	if (!span_ends(path, SPAN("/")))
		buf_puts(name, ".html");
	else
		buf_puts(name, span_ends(buf_view(name), SPAN("/")) ? "index.html" : "/index.html");
	return arena_span(&site->arena, buf_view(name));
}

void
html_name_pages(struct site *site)
{
	const size_t count = site->outline.rows.len;
	struct span *names = arena_array(&site->arena, count, sizeof *names);
	struct map taken = {0};
	struct buf text = {0};
	const struct span root = site->outline.root;

	if (site->options->has_directory_pages && root.len && suits_file_systems(root)) {
		site->root_page_name = usual_name(site, root, &text);
		map_put_text(&taken, &site->root_page_name);
	}
	for (size_t i = 0; i < count; i++) {
		const struct outline_row *row = &site->outline.rows.items[i];

		if (!row->file && !site->options->has_directory_pages)
			continue;
		/* A row's path is the end of a whole path, which has the root before it. */
		names[i] = usual_name(
		    site, span_between(row->path.ptr - root.len, row->path.ptr + row->path.len),
		    &text);
		if (!map_get_text(&taken, names[i]))
			map_put_text(&taken, &names[i]);
	}
	site->page_names = arena_copy(&site->arena, names, count * sizeof *names);
	for (size_t i = 0; i < count; i++) {
		if (!names[i].len ||
		    (map_get_text(&taken, names[i]) == &names[i] && suits_file_systems(names[i]) &&
		     !leads_through_page(&taken, names[i])))
			continue;
		text.len = 0;
		buf_printf(&text, "other/%zu.html", i);
		site->page_names[i] = arena_span(&site->arena, buf_view(&text));
	}
	map_free(&taken);
	buf_free(&text);
}
