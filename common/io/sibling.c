#include "io/sibling.h"

#include <unistd.h>

#include "base/alloc.h"
#include "base/buf.h"

/* Returns the real path of the running program, or NULL. */
static char *
own_path(const char *name)
{
	const char *search = getenv("PATH");
	char *path = realpath("/proc/self/exe", NULL);
	struct buf candidate = {0};

	if (!path && strchr(name, '/'))
		return realpath(name, NULL);
	for (struct span rest = span_of(search ? search : ""); !path && rest.len;) {
		struct span directory = span_cut(&rest, ':');

		candidate.len = 0;
		buf_put(&candidate, directory.len ? directory : SPAN("."));
		buf_printf(&candidate, "/%s", name);
		if (access(buf_string(&candidate), X_OK) == 0)
			path = realpath(candidate.data, NULL);
	}
	buf_free(&candidate);
	return path;
}

const char *
sibling_directory(const char *name, struct arena *arena, struct error *error)
{
	char *path = own_path(name);

	if (!path) {
		error_set(error, "cannot find the directory of %s, where the other filters are",
			  name);
		return NULL;
	}

	const char *directory = arena_string(arena, span_between(path, strrchr(path, '/') + 1));

	free(path);
	return directory;
}
