/* Opens the binaries that the user names, and matches them with profiles by build id. */
#include "object/binaries.h"

#include <pthread.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/map.h"
#include "codec/checksum.h"
#include "object/debug-paths.h"

enum { MOST_IDS_SHOWN = 4 };

struct binaries {
	string_list files, directories, debug_paths;
	string_list packages;		    /* the debug_paths that are .dwp files */
	ARRAY(struct binary *) debug_files; /* and the others */
	pthread_mutex_t lock;
	bool is_open;
	struct error failure;	     /* why the named files could not be opened */
	ARRAY(struct binary *) all;  /* those that were named come first */
	ARRAY(struct binary *) used; /* since binaries_claim; each stands for its twins too */
	struct map by_id;
	struct map searched; /* the ids already sought in the directories */
	struct arena arena;
};

struct binaries *
binaries_new(void)
{
	struct binaries *set = xcalloc(1, sizeof *set);

	pthread_mutex_init(&set->lock, NULL);
	return set;
}

static struct binaries *
set_of(const struct option *option)
{
	struct binaries **set = option->target;

	if (!*set)
		*set = binaries_new();
	return *set;
}

const char *
binaries_add_file(const struct option *option, const char *path)
{
	struct binaries *set = set_of(option);

	*ARRAY_PUSH(set->files) = path;
	return NULL;
}

const char *
binaries_add_debug_file(const struct option *option, const char *path)
{
	struct binaries *set = set_of(option);

	*ARRAY_PUSH(set->debug_paths) = path;
	return NULL;
}

const char *
binaries_add_directory(const struct option *option, const char *path)
{
	struct binaries *set = set_of(option);

	*ARRAY_PUSH(set->directories) = path;
	return NULL;
}

static struct span
hex_of(struct arena *arena, struct span bytes)
{
	struct buf digits = {0};

	buf_hex(&digits, bytes);
	bytes = arena_span(arena, buf_view(&digits));
	buf_free(&digits);
	return bytes;
}

static struct binary *
add_binary(struct binaries *set, const char *path, bool is_named, struct error *error)
{
	struct binary *binary = arena_array(&set->arena, 1, sizeof *binary), *twin;

	if (!mapping_open(&binary->mapping, path, error)) {
		error_prefix(error, "%s", path);
		return NULL;
	}
	if (!elf_open(&binary->elf, binary->mapping.bytes, error)) {
		mapping_close(&binary->mapping);
		error_prefix(error, "%s", path);
		return NULL;
	}
	binary->set = set;
	binary->id = hex_of(&set->arena, binary->elf.build_id);
	binary->path = arena_string(&set->arena, span_of(path));
	binary->is_named = is_named;
	*ARRAY_PUSH(set->all) = binary;
	if ((twin = map_get_text(&set->by_id, binary->id))) {
		binary->twin = twin->twin;
		twin->twin = binary;
	} else if (binary->id.len) {
		map_put_text(&set->by_id, binary);
	}
	return binary;
}

struct binary *
binaries_open(struct binaries *set, const char *path, struct error *error)
{
	struct binary *binary = add_binary(set, path, true, error);

	if (binary)
		*ARRAY_PUSH(set->used) = binary;
	return binary;
}

static void
open_debug_file(struct binaries *set, const char *path)
{
	struct binary *file = add_binary(set, path, false, &set->failure);

	if (!file)
		return;
	if (elf_find_section(&file->elf, ".debug_cu_index"))
		*ARRAY_PUSH(set->packages) = path;
	else if (dwarf_is_present(&file->elf))
		*ARRAY_PUSH(set->debug_files) = file;
	else
		error_set(&set->failure, "%s: expected debug information, found none", path);
}

bool
binaries_claim(struct binaries *set, struct error *error)
{
	if (!set)
		return true;
	pthread_mutex_lock(&set->lock);
	for (size_t i = 0; !set->is_open && i < set->files.len && !failed(&set->failure); i++)
		add_binary(set, set->files.items[i], true, &set->failure);
	for (size_t i = 0; !set->is_open && i < set->debug_paths.len && !failed(&set->failure); i++)
		open_debug_file(set, set->debug_paths.items[i]);
	set->is_open = true;
	error_expect(error, set->failure.problem);
	return !failed(&set->failure) || fail_elsewhere(error, "%s", set->failure.text);
}

bool
binaries_release(struct binaries *set, struct error *error)
{
	if (!set)
		return !failed(error);
	for (size_t i = 0; i < set->used.len; i++)
		for (const struct binary *b = set->used.items[i]; b; b = b->twin)
			if (!mapping_check(&b->mapping, b->path, error))
				error_prefix(error, "%s", b->path);
	set->used.len = 0;
	pthread_mutex_unlock(&set->lock);
	return !failed(error);
}

static void
search_directory(struct binaries *set, const char *directory, struct span id, struct error *error)
{
	char *path = id.len >= 4 && !failed(error) ? build_id_path(directory, id) : NULL;

	if (path && access(path, F_OK) == 0)
		add_binary(set, path, false, error);
	free(path);
}

static void
search_directories(struct binaries *set, struct span id, struct error *error)
{
	if (map_get_text(&set->searched, id))
		return;
	for (size_t i = 0; i < set->directories.len; i++)
		search_directory(set, set->directories.items[i], id, error);
	id = arena_span(&set->arena, id);
	if (!failed(error))
		map_put_text(&set->searched, arena_copy(&set->arena, &id, sizeof id));
}

struct binary *
binaries_find(struct binaries *set, struct span id, bool search, struct error *error)
{
	struct buf digits = {0};

	if (!set)
		return NULL;
	buf_hex(&digits, id);
	if (search)
		search_directories(set, buf_view(&digits), error);

	struct binary *binary = map_get_text(&set->by_id, buf_view(&digits));

	buf_free(&digits);
	if (!binary || failed(error) || !(search || binary->is_named))
		return NULL;
	return *ARRAY_PUSH(set->used) = binary;
}

static void
explain_mismatch(const struct binaries *set, const struct span *ids, size_t count,
		 struct error *error)
{
	const size_t named = set ? set->files.len : 0;
	struct buf text = {0};

	buf_puts(&text, named ? "wrong binary: the profile " : "needs its binary: the profile ");
	buf_puts(&text, count ? "has build id " : "has no build id");

	const size_t id_at = text.len;

	if (count)
		buf_hex(&text, ids[0]);
	if (named)
		error_expect_details(error, PROBLEM_HEAP_WRONG_BINARY, "%s", set->files.items[0]);
	else
		error_expect_details(error, PROBLEM_HEAP_NEEDS_BINARY, "%s",
				     buf_string(&text) + id_at);
	for (size_t i = 0; i < MIN(named, MOST_IDS_SHOWN); i++) {
		const struct binary *binary = set->all.items[i];

		buf_printf(&text, ", %s%s has %.*s", i ? "" : "but ", binary->path,
			   SPAN_BRIEF(binary->id.len ? binary->id : SPAN("none")));
	}
	if (named > MOST_IDS_SHOWN)
		buf_printf(&text, ", and %zu more differ too", named - MOST_IDS_SHOWN);
	if (!count && named)
		buf_puts(&text, "; give only the one that made it");
	if (!named)
		buf_puts(&text, "; name the program with prof-parse --binary, or with prof-llvm's "
				"--profiled-binary, --binary-file or --debug-info");
	error_set(error, "%s", buf_string(&text));
	buf_free(&text);
}

struct binary *
binaries_match(struct binaries *set, const struct span *ids, size_t count, struct error *error)
{
	for (size_t i = 0; i < count && !failed(error); i++) {
		struct binary *binary = binaries_find(set, ids[i], true, error);

		if (binary)
			return binary;
	}
	if (failed(error))
		return NULL;
	if (set && set->files.len == 1 && (!count || !set->all.items[0]->id.len)) {
		struct binary *sole = set->all.items[0];

		binaries_find(set, sole->elf.build_id, true, error);
		*ARRAY_PUSH(set->used) = sole;
		return failed(error) ? NULL : sole;
	}
	explain_mismatch(set, ids, count, error);
	return NULL;
}

static struct binary *
twin_with_dwarf(const struct binaries *set, struct binary *binary)
{
	if (dwarf_is_present(&binary->elf))
		return binary;

	struct binary *twin = map_get_text(&set->by_id, binary->id);

	while (twin && !dwarf_is_present(&twin->elf))
		twin = twin->twin;
	return twin;
}

static void
explain_other_build(const struct binary *program, const struct binary *file, struct error *error)
{
	if (program->id.len)
		error_set(
		    error,
		    "%s has build id %.*s, but its debug file %s has %.*s; use the debug file "
		    "of the same build",
		    program->path, SPAN_BRIEF(program->id), file->path,
		    SPAN_BRIEF(file->id.len ? file->id : SPAN("none")));
	else
		error_set(error, "%s: its debug file %s is of another build", program->path,
			  file->path);
}

/* Without build ids, a debug file is known by the place and size of the code that it describes. */
static bool
is_debug_file_of(const struct binary *file, const struct binary *program)
{
	if (file->id.len || program->id.len)
		return span_equal(file->id, program->id);

	const struct elf_section *a = elf_find_section(&file->elf, ".text");
	const struct elf_section *b = elf_find_section(&program->elf, ".text");

	return a && b && a->address == b->address && a->size == b->size;
}

static bool
has_program(const struct binaries *set, const struct binary *file)
{
	for (size_t i = 0; i < set->all.len; i++)
		if (set->all.items[i]->is_named && is_debug_file_of(file, set->all.items[i]))
			return true;
	return false;
}

/* A debug file that the user named must be that of this program, or of another that was named. */
static struct binary *
named_debug_file(const struct binary *program, struct error *error)
{
	const struct binaries *set = program->set;

	for (size_t i = 0; i < set->debug_files.len; i++)
		if (is_debug_file_of(set->debug_files.items[i], program))
			return set->debug_files.items[i];
	for (size_t i = 0; i < set->debug_files.len; i++)
		if (!has_program(set, set->debug_files.items[i]))
			explain_other_build(program, set->debug_files.items[i], error);
	return NULL;
}

/* The search for the file that a program names in its .gnu_debuglink section. */
struct link_search {
	struct binary *program;
	struct span name;
	uint32_t checksum;
	struct binary *found, *stale;
	struct error *error;
};

static void
try_link(struct link_search *search, const char *root, const char *directory, const char *below)
{
	const struct binary *program = search->program;
	char *path = xformat("%s%s/%s%.*s", root, directory, below, SPAN_BRIEF(search->name));
	struct binary *file = !search->found && !failed(search->error) && access(path, F_OK) == 0
				  ? add_binary(program->set, path, false, search->error)
				  : NULL;

	free(path);
	if (!file || !dwarf_is_present(&file->elf))
		return;
	if (program->id.len ? span_equal(file->id, program->id)
			    : checksum_crc32(file->mapping.bytes) == search->checksum)
		search->found = file;
	else
		search->stale = file;
}

static struct binary *
follow_debug_link(struct binary *program, struct error *error)
{
	const string_list *directories = &program->set->directories;
	struct elf_section *section = elf_find_section(&program->elf, ".gnu_debuglink");
	struct link_search search = {.program = program, .error = error};
	struct cursor c = elf_read_section(&program->elf, section, error);

	if (!section)
		return NULL;
	search.name = cur_string(&c);
	cur_take(&c, -c.pos % 4);
	search.checksum = cur_u32(&c);
	if (!cur_ok(&c)) {
		error_prefix(error, "%s", program->path);
		return NULL;
	}

	char *home = real_directory_of(program->path);

	try_link(&search, "", home, "");
	try_link(&search, "", home, ".debug/");
	for (size_t i = 0; i < directories->len; i++) {
		try_link(&search, directories->items[i], home, "");
		try_link(&search, directories->items[i], "", "");
	}
	try_link(&search, SYSTEM_DEBUG_DIRECTORY, home, "");
	free(home);
	if (!search.found && search.stale)
		explain_other_build(program, search.stale, error);
	return search.found;
}

static struct binary *
find_debug_file(struct binary *binary, struct error *error)
{
	struct binaries *set = binary->set;
	struct binary *file = named_debug_file(binary, error);

	if (file || (file = twin_with_dwarf(set, binary)))
		return file;
	search_directories(set, binary->id, error);
	if (!twin_with_dwarf(set, binary))
		search_directory(set, SYSTEM_DEBUG_DIRECTORY, binary->id, error);
	file = twin_with_dwarf(set, binary);
	return file || failed(error) ? file : follow_debug_link(binary, error);
}

struct binary *
binaries_debug_file(struct binaries *set, struct binary *binary, struct error *error)
{
	struct binary *file =
	    binary->debug_file ? binary->debug_file : find_debug_file(binary, error);

	if (!file || failed(error))
		return NULL;
	*ARRAY_PUSH(set->used) = binary->debug_file = file;
	if (!file->dwarf && !failed(&file->error) &&
	    (file->dwarf = dwarf_open(&file->elf, &file->error)))
		dwarf_set_places(file->dwarf,
				 (struct dwarf_places){binary->path, file->path, &set->directories,
						       &set->packages});
	return binary_check(file, error) ? file : NULL;
}

struct binary *
binary_with_dwarf(struct binary *binary, struct error *error)
{
	struct binary *file = binaries_debug_file(binary->set, binary, error);

	if (!file)
		error_set(error,
			  "%s: no debug information: build it with -g, or give "
			  "--debug-file-directory",
			  binary->path);
	return file;
}

bool
binary_check(const struct binary *binary, struct error *error)
{
	return !failed(&binary->error) || fail(error, "%s: %s", binary->path, binary->error.text);
}

void
binary_set_aside(struct binary *binary)
{
	dwarf_close(binary->dwarf);
	binary->dwarf = NULL;
	mapping_release(&binary->mapping);
}

void
binaries_free(struct binaries *set)
{
	if (!set)
		return;
	for (size_t i = 0; i < set->all.len; i++) {
		struct binary *binary = set->all.items[i];

		dwarf_close(binary->dwarf);
		elf_close(&binary->elf);
		mapping_close(&binary->mapping);
	}
	pthread_mutex_destroy(&set->lock);
	free(set->files.items);
	free(set->directories.items);
	free(set->debug_paths.items);
	free(set->packages.items);
	free(set->debug_files.items);
	free(set->all.items);
	free(set->used.items);
	map_free(&set->by_id);
	map_free(&set->searched);
	arena_free(&set->arena);
	free(set);
}
