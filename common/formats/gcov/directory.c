/*
 * GCC records the directory in the .gcno file, but clang does not. The object file beside clang's
 * may name it in two places: in its debug information, and in the path of its .gcda file, which is
 * the directory followed by the argument of -o, as in /top/src/../obj/a.gcda.
 */
#include "formats/gcov/directory.h"

#include <unistd.h>

#include "coverage/source-path.h"
#include "io/file-path.h"
#include "io/source.h"
#include "object/sections.h"

struct search {
	ARRAY(struct span) sources; /* those whose paths are relative */
	struct buf *out;
	bool is_found;
};

/* The tree may have been moved since it was built, so a directory must still have the sources. */
static void
try_directory(struct search *search, struct span directory)
{
	struct buf path = {0};

	for (size_t i = 0; i < search->sources.len && !search->is_found; i++) {
		path.len = 0;
		source_path_resolve(&path, directory, search->sources.items[i]);
		search->is_found = access(buf_string(&path), F_OK) == 0;
		if (search->is_found)
			buf_put(search->out, directory);
	}
	buf_free(&path);
}

static bool
search_object(void *context, const struct object *object, struct error *error)
{
	for (size_t i = 0; i < object->sections.len; i++) {
		const struct object_section *section = &object->sections.items[i];
		const bool is_debug = span_ends(section->name, SPAN("debug_str"));

		if (section->is_compressed ||
		    !(is_debug || span_starts(section->name, SPAN(".rodata.str")) ||
		      span_is(section->name, "__cstring")))
			continue;

		struct cursor c = object_read_section(object, section, "strings", error);

		for (struct span rest = cur_span(&c, cur_left(&c)); rest.len;) {
			const struct span text = span_cut(&rest, '\0');
			const size_t up = span_ends(text, SPAN(".gcda"))
					      ? span_find(text, SPAN("/../"))
					      : SPAN_ABSENT;

			if (path_is_absolute(text) && (is_debug || up != SPAN_ABSENT))
				try_directory(context, (struct span){text.ptr, MIN(up, text.len)});
		}
	}
	return true;
}

static void
search_beside(struct search *search, struct span notes_path)
{
	const struct object_visitor visitor = {.visit = search_object, .context = search};
	struct source object = {0};
	struct error ignored = {0};

	if (!span_ends(notes_path, SPAN(".gcno")))
		return;

	char *path = xformat("%.*so", (int)(notes_path.len - strlen("gcno")), notes_path.ptr);

	if (source_open(&object, path, &ignored) && source_slurp(&object, &ignored))
		object_visit(object.bytes, &visitor, &ignored);
	source_free(&object);
	free(path);
}

bool
gcno_find_directory(struct buf *out, const struct gcno *notes, const char *path)
{
	struct search search = {.out = out};
	struct span previous = SPAN("");

	if (notes->directory.len) {
		buf_put(out, notes->directory);
		return true;
	}
	for (size_t i = 0; i < notes->functions.len; i++) {
		const struct span file = notes->functions.items[i].file;

		if (!path_is_absolute(file) && !span_equal(file, previous))
			previous = *ARRAY_PUSH(search.sources) = file;
	}
	if (search.sources.len)
		search_beside(&search, span_of(path));
	if (!search.is_found)
		source_path_find_start(out, path, search.sources.items, search.sources.len);
	free(search.sources.items);
	return search.is_found;
}
