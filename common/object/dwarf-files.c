/*
 * Finds the debug information that is kept in other files: split units, each in a .dwo file or all
 * in one .dwp package, and the supplement into which dwz moves what several programs share.
 */
#include <inttypes.h>
#include <unistd.h>

#include "io/file-path.h"
#include "object/debug-paths.h"
#include "object/dwarf-private.h"

/* The columns of a package's index. The last meant something else before DWARF 5. */
enum { DW_SECT_INFO = 1, DW_SECT_ABBREV = 3, DW_SECT_STR_OFFSETS = 6, DW_SECT_RNGLISTS = 8 };

typedef ARRAY(char *) path_list;

void
dwarf_set_places(struct dwarf *dwarf, struct dwarf_places places)
{
	dwarf->places = places;
}

/* Returns NULL, with no error, if the file does not exist. */
static const struct dwarf_file *
open_file(struct dwarf *owner, const char *path)
{
	if (failed(owner->error) || access(path, F_OK) != 0)
		return NULL;

	struct dwarf_file *file = xcalloc(1, sizeof *file);

	file->path = xstrdup(path);
	*ARRAY_PUSH(owner->files) = file;
	if (mapping_open(&file->mapping, path, owner->error) &&
	    elf_open(&file->elf, file->mapping.bytes, owner->error))
		return file;
	error_prefix(owner->error, "%s", path);
	return NULL;
}

static struct dwarf *
new_part(struct dwarf *owner, const struct dwarf_file *file)
{
	struct dwarf *part = xcalloc(1, sizeof *part);

	part->error = owner->error;
	part->elf = &file->elf;
	*ARRAY_PUSH(owner->parts) = part;
	return part;
}

void
dwarf_close_files(struct dwarf *dwarf) /* NOLINT(misc-no-recursion): parts have no parts */
{
	for (size_t i = 0; i < dwarf->parts.len; i++)
		dwarf_close(dwarf->parts.items[i]);
	for (size_t i = 0; i < dwarf->files.len; i++) {
		struct dwarf_file *file = dwarf->files.items[i];

		elf_close(&file->elf);
		if (file->mapping.bytes.len)
			mapping_close(&file->mapping);
		free(file->path);
		free(file);
	}
	free(dwarf->packages.items);
	free(dwarf->parts.items);
	free(dwarf->files.items);
}

static void
free_paths(path_list *paths)
{
	for (size_t i = 0; i < paths->len; i++)
		free(paths->items[i]);
	free(paths->items);
}

/* Adds the path that a name has when it is taken from a directory. */
static void
add_path(path_list *paths, struct span directory, struct span name)
{
	struct buf path = {0};

	source_file_path(&path, (struct source_file){.root = directory, .name = name});
	*ARRAY_PUSH(*paths) = xstrdup(buf_string(&path));
	buf_free(&path);
}

/* Adds the places where a file may be if it has been copied along with the program. */
static void
add_other_places(path_list *paths, const struct dwarf *dwarf, struct span name)
{
	if (!dwarf->places.program)
		return;

	const struct span base = path_last_part(name);
	char *homes[] = {real_directory_of(dwarf->places.debug_file),
			 real_directory_of(dwarf->places.program)};

	for (size_t i = 0; i < COUNT_OF(homes) + dwarf->places.directories->len; i++) {
		const char *directory = i < COUNT_OF(homes)
					    ? homes[i]
					    : dwarf->places.directories->items[i - COUNT_OF(homes)];

		add_path(paths, span_of(directory), name);
		add_path(paths, span_of(directory), base);
	}
	free(homes[0]);
	free(homes[1]);
}

static struct dwarf *
new_split_part(struct dwarf *owner, const struct dwarf_file *file, struct elf_section *info)
{
	struct dwarf *part = new_part(owner, file);

	part->is_split = true;
	part->info = dwarf_section(part, info, ".debug_info.dwo");
	part->abbrev = dwarf_named_section(part, ".debug_abbrev.dwo");
	part->str = dwarf_named_section(part, ".debug_str.dwo");
	part->str_offsets = dwarf_named_section(part, ".debug_str_offsets.dwo");
	part->rnglists = dwarf_named_section(part, ".debug_rnglists.dwo");
	part->line = owner->line;
	part->line_str = owner->line_str;
	part->addr = owner->addr;
	part->ranges = owner->ranges;
	part->budget += owner->budget;
	return part;
}

static struct unit *
unit_with_id(struct dwarf *part, uint64_t id)
{
	dwarf_list_units(part);
	for (size_t i = 0; i < part->units.len; i++) {
		struct unit *unit = &part->units.items[i];

		if (unit_load(unit) && unit->split_id == id)
			return unit;
	}
	return NULL;
}

/* A unit is decoded bit by bit long after it is found, so its sections must name their file. */
static void
name_file_in_errors(struct dwarf *part, const char *path)
{
	struct cursor *const sections[] = {&part->info, &part->str, &part->str_offsets,
					   &part->rnglists};

	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		char *label = xformat("%s: %s", path, sections[i]->section);

		sections[i]->section = arena_string(&part->arena, span_of(label));
		free(label);
	}
}

/* A .dwo file has a section for each type unit, under the same name as that of the code's unit. */
static struct unit *
search_dwo(struct dwarf *owner, const struct dwarf_file *file, uint64_t id)
{
	struct unit *unit = NULL;

	for (size_t i = file->elf.section_count; i-- && !unit && !failed(owner->error);) {
		struct elf_section *section = &file->elf.sections[i];

		if (elf_section_is(section, ".debug_info.dwo"))
			unit = unit_with_id(new_split_part(owner, file, section), id);
	}
	if (failed(owner->error))
		error_prefix(owner->error, "%s", file->path);
	else if (unit)
		name_file_in_errors(unit->dwarf, file->path);
	return unit;
}

/*
 * Returns a unit's row in a package's index, from 1, or 0. The index has a hash table of ids, whose
 * size is a power of two, and then the rows that the slots stand for.
 */
static uint64_t
find_row(struct cursor table, uint32_t slots, uint64_t id)
{
	uint64_t slot = id;

	for (uint32_t tries = 0; tries < slots; tries++, slot += id >> 32 | 1) {
		slot &= slots - 1;

		const uint64_t row = table_entry(table, table.pos + UINT64_C(8) * slots, slot, 4);

		if (!row || table_entry(table, table.pos, slot, 8) == id)
			return row;
	}
	return 0;
}

static void
narrow_section(struct dwarf *part, uint64_t column, uint64_t offset, uint64_t size)
{
	struct cursor *c = column == DW_SECT_INFO	   ? &part->info
			   : column == DW_SECT_ABBREV	   ? &part->abbrev
			   : column == DW_SECT_STR_OFFSETS ? &part->str_offsets
			   : column == DW_SECT_RNGLISTS	   ? &part->rnglists
							   : NULL;

	if (c && c->len && cur_seek(c, offset))
		*c = cur_section(c, size, c->section);
}

static struct unit *
search_package(struct dwarf *owner, const struct dwarf_file *package, uint64_t id)
{
	const struct elf *elf = &package->elf;
	struct dwarf *part =
	    new_split_part(owner, package, elf_find_section(elf, ".debug_info.dwo"));
	struct cursor c = dwarf_named_section(part, ".debug_cu_index");

	cur_u32(&c); /* the version */

	const uint32_t columns = cur_u32(&c), rows = cur_u32(&c), slots = cur_u32(&c);
	const uint64_t row = find_row(c, slots, id);

	/* A row of headings is followed by each unit's offsets, and then by each unit's sizes. */
	cur_take(&c, UINT64_C(12) * slots);
	for (uint64_t i = 0; row && i < columns && cur_ok(&c); i++)
		narrow_section(part, table_entry(c, c.pos, i, 4),
			       table_entry(c, c.pos, row * columns + i, 4),
			       table_entry(c, c.pos, (row + rows) * columns + i, 4));

	struct unit *unit = row ? unit_with_id(part, id) : NULL;

	if (failed(owner->error))
		error_prefix(owner->error, "%s", package->path);
	else if (unit)
		name_file_in_errors(part, package->path);
	return unit;
}

static bool
add_package(struct dwarf *dwarf, const char *path)
{
	const struct dwarf_file *file = open_file(dwarf, path);

	if (file)
		*ARRAY_PUSH(dwarf->packages) = file;
	return file != NULL;
}

/* Unless the user names it, a package is named after the program or its separate debug file. */
static void
find_packages(struct dwarf *dwarf)
{
	const char *const files[] = {dwarf->places.program, dwarf->places.debug_file};
	path_list paths = {0};

	dwarf->packages_were_sought = true;
	if (!dwarf->places.program)
		return;
	for (size_t i = 0; i < dwarf->places.packages->len; i++)
		add_package(dwarf, dwarf->places.packages->items[i]);
	for (size_t i = 0; i < COUNT_OF(files); i++) {
		char *name = xformat("%s.dwp", files[i]);

		*ARRAY_PUSH(paths) = name;
		add_other_places(&paths, dwarf, span_of(name));
	}
	for (size_t i = 0; i < paths.len && !add_package(dwarf, paths.items[i]); i++)
		continue;
	free_paths(&paths);
}

struct unit *
find_split_unit(struct unit *skeleton, struct span file_name)
{
	struct dwarf *dwarf = skeleton->dwarf;
	const struct dwarf_file *seen = NULL;
	struct unit *unit = NULL;
	path_list paths = {0};

	if (!dwarf->packages_were_sought)
		find_packages(dwarf);
	for (size_t i = 0; i < dwarf->packages.len && !failed(dwarf->error); i++) {
		seen = dwarf->packages.items[i];
		if ((unit = search_package(dwarf, seen, skeleton->split_id)))
			return unit;
	}
	add_path(&paths, skeleton->directory, file_name);
	add_other_places(&paths, dwarf, file_name);
	for (size_t i = 0; i < paths.len && !unit; i++) {
		const struct dwarf_file *file = open_file(dwarf, paths.items[i]);

		if (file) {
			unit = search_dwo(dwarf, file, skeleton->split_id);
			seen = file;
		}
	}
	if (!unit && seen)
		error_set(
		    dwarf->error,
		    "its split DWARF in %s is of another build: it lacks the unit %.*s, with id "
		    "%016" PRIx64,
		    seen->path, SPAN_BRIEF(file_name), skeleton->split_id);
	else if (!unit)
		error_set(dwarf->error,
			  "cannot find its split DWARF %s: put the .dwo files, or a .dwp file of "
			  "them, beside the program",
			  paths.items[0]);
	free_paths(&paths);
	return unit;
}

/* Reads the supplement's name. Only GNU's form of the link gives a build id. */
static struct span
read_supplement_link(struct dwarf *dwarf, struct span *build_id)
{
	struct cursor c = dwarf_named_section(dwarf, ".gnu_debugaltlink");

	if (!c.len) {
		c = dwarf_named_section(dwarf, ".debug_sup");
		cur_take(&c, 3); /* the version, and whether this is itself a supplement */
		return cur_string(&c);
	}

	const struct span name = cur_string(&c);

	*build_id = cur_span(&c, cur_left(&c));
	return name;
}

static void
add_build_id_places(path_list *paths, const string_list *directories, struct span build_id)
{
	struct buf id = {0};

	buf_hex(&id, build_id);
	for (size_t i = 0; i < directories->len; i++)
		*ARRAY_PUSH(*paths) = build_id_path(directories->items[i], buf_view(&id));
	*ARRAY_PUSH(*paths) = build_id_path(SYSTEM_DEBUG_DIRECTORY, buf_view(&id));
	buf_free(&id);
}

struct dwarf *
dwarf_supplement(struct dwarf *dwarf)
{
	if (dwarf->supplement || failed(dwarf->error))
		return dwarf->supplement;

	struct span id = {0};
	const struct span name = read_supplement_link(dwarf, &id);
	path_list paths = {0};

	add_other_places(&paths, dwarf, name);
	if (id.len && dwarf->places.directories)
		add_build_id_places(&paths, dwarf->places.directories, id);
	for (size_t i = 0; i < paths.len && !dwarf->supplement; i++) {
		const struct dwarf_file *file = open_file(dwarf, paths.items[i]);

		if (file && (!id.len || span_equal(file->elf.build_id, id))) {
			dwarf->supplement = new_part(dwarf, file);
			dwarf_load_sections(dwarf->supplement);
			dwarf_list_units(dwarf->supplement);
		}
	}
	free_paths(&paths);
	if (!dwarf->supplement)
		error_set(
		    dwarf->error,
		    "cannot find %.*s of the same build, to which dwz moved some of its debug "
		    "information: put it beside the debug file",
		    SPAN_BRIEF(name));
	return dwarf->supplement;
}
