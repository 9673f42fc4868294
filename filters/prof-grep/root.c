#include "root.h"

#include <unistd.h>

#include "base/alloc.h"
#include "coverage/source-path.h"
#include "io/file-path.h"

enum { REAL, RECORDED };

static void
spell(struct project_root *root, struct span path, const char *spellings[2])
{
	struct buf recorded = {0}, real = {0};

	source_path_resolve(&recorded, buf_view(&root->current), path);
	source_path_put_real(&real, buf_view(&recorded));
	spellings[REAL] = arena_string(&root->arena, buf_view(&real));
	spellings[RECORDED] = arena_string(&root->arena, buf_view(&recorded));
	buf_free(&recorded);
	buf_free(&real);
}

void
root_set(struct project_root *root, struct span directory)
{
	const char *current[2];

	source_path_put_current(&root->current);
	spell(root, directory, root->spellings);
	spell(root, SPAN("."), current);
	root->exists = access(root->spellings[RECORDED], F_OK) == 0;
	root->is_current = strcmp(root->spellings[REAL], current[REAL]) == 0;
}

static struct span
path_below(const char *directory, const char *path)
{
	struct span top = span_of(directory), rest = span_of(path);

	top.len -= span_ends(top, SPAN("/"));
	return span_skip(&rest, top) && span_skip(&rest, SPAN("/")) ? rest : SPAN("");
}

struct span
root_name_of(struct project_root *root, struct span path)
{
	const char *spellings[2];

	spell(root, path, spellings);
	/* A source may be a link that leads out of the project, and is then still its own. */
	for (size_t i = 0; i < COUNT_OF(spellings); i++) {
		const struct span name = path_below(root->spellings[i], spellings[i]);

		if (name.len)
			return name;
	}
	/* A relative path that names no file from the current directory starts at the root. */
	if (path_is_absolute(path) || (root->exists && access(spellings[RECORDED], F_OK) == 0))
		return SPAN("");
	return path_below(buf_string(&root->current), spellings[RECORDED]);
}

static const char *
find_below(struct project_root *root, struct span name, const char *more)
{
	char *path = xformat("%s/%.*s%s", root->spellings[RECORDED], (int)name.len, name.ptr, more);
	const char *found =
	    access(path, F_OK) == 0 ? arena_string(&root->arena, span_of(path)) : NULL;

	free(path);
	return found;
}

const char *
root_find(struct project_root *root, struct span name)
{
	return root_is_set(root) && !path_is_absolute(name) ? find_below(root, name, "") : NULL;
}

/* CMake can also build among the sources, and that directory then has a CMakeLists.txt too. */
static bool
is_build_tree(struct project_root *root, struct span directory)
{
	return find_below(root, directory, "meson-private") ||
	       find_below(root, directory, "CACHEDIR.TAG") ||
	       (find_below(root, directory, "CMakeCache.txt") &&
		!find_below(root, directory, "CMakeLists.txt"));
}

/* CMake and configure try the compiler with the user's flags, and leave .gcno files behind. */
static bool
is_compiler_probe(struct project_root *root, struct span directory, struct span rest)
{
	return span_starts(rest, SPAN("CMakeFiles/")) ||
	       (span_starts(rest, SPAN("conftest.")) && find_below(root, directory, "config.log"));
}

bool
root_has_in_build_tree(struct project_root *root, struct span name)
{
	for (struct span directory = {name.ptr, 0}; directory.len < name.len; directory.len++)
		if ((!directory.len || span_ends(directory, SPAN("/"))) &&
		    (is_compiler_probe(root, directory, span_after(name, directory.len)) ||
		     is_build_tree(root, directory)))
			return true;
	return false;
}

void
root_free(struct project_root *root)
{
	buf_free(&root->current);
	arena_free(&root->arena);
}
