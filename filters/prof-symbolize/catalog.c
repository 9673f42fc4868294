/* Matches the modules of a recording with binaries: by build id, or failing that by name. */
#include "catalog.h"

#include <inttypes.h>

#include "base/diag.h"
#include "base/hash.h"
#include "io/file-path.h"
#include "program/guard.h"
#include "registry/registry.h"
#include "stream/address.h"

/* llvm-profgen counts from the start of such a page, whatever the machine's own size is. */
enum { PROFGEN_PAGE = 4096 };

/* A separate debug file keeps the headers of the code, but not its bytes. */
static bool
has_code(const struct elf *elf)
{
	const struct elf_section *text = elf_find_section(elf, ".text");

	return elf->type != ELF_RELOCATABLE && !(text && text->type == ELF_SECTION_NO_BITS);
}

static void
add_binary(struct catalog *catalog, const char *path, bool is_operand, struct error *error)
{
	struct binary *binary = binaries_open(catalog->binaries, path, error);
	char *real_path = binary ? realpath(path, NULL) : NULL;

	if (binary)
		*ARRAY_PUSH(catalog->given) = (struct given_binary){
		    .binary = binary,
		    .real_path = arena_span(&catalog->arena, span_of(real_path ? real_path : path)),
		    .is_operand = is_operand};
	free(real_path);
}

/* Most files of a directory are no binaries, and those are passed over. */
static void
add_directory(struct catalog *catalog, const char *path)
{
	struct inputs found = {.are_programs = true, .keeps_missing = true};

	inputs_add_directory(&found, path, 1, catalog->error);
	for (size_t i = 0; i < found.files.len; i++) {
		const char *file = found.files.items[i].path;

		if (found.files.items[i].is_file && !span_ends(span_of(file), SPAN(".o")))
			add_binary(catalog, file, false, &(struct error){0});
	}
	inputs_free(&found);
}

static bool
has_twin_with_code(const struct catalog *catalog, const struct binary *binary)
{
	for (size_t i = 0; binary->id.len && i < catalog->given.len; i++) {
		const struct binary *other = catalog->given.items[i].binary;

		if (span_equal(other->id, binary->id) && has_code(&other->elf))
			return true;
	}
	return false;
}

bool
catalog_open(struct catalog *catalog, struct operands operands)
{
	for (size_t i = 0; i < operands.count && !failed(catalog->error); i++) {
		struct stat status;

		if (stat(operands.words[i], &status) == 0 && S_ISDIR(status.st_mode))
			add_directory(catalog, operands.words[i]);
		else if (format_of_old_output(operands.words[i]) == &format_perf_data)
			error_set(catalog->error,
				  "%s: expected a program, found a recording; name that with -i",
				  operands.words[i]);
		else
			add_binary(catalog, operands.words[i], true, catalog->error);
	}

	size_t kept = 0;

	for (size_t i = 0; i < catalog->given.len; i++) {
		const struct given_binary given = catalog->given.items[i];

		if (has_code(&given.binary->elf))
			catalog->given.items[kept++] = given;
		else if (given.is_operand && given.binary->elf.type == ELF_RELOCATABLE)
			error_set(catalog->error,
				  "%s: expected a linked program, found a relocatable object file",
				  given.binary->path);
		else if (given.is_operand && !has_twin_with_code(catalog, given.binary))
			error_set(catalog->error,
				  "%s: it holds only debug information; give its program too",
				  given.binary->path);
	}
	catalog->given.len = kept;
	if (!kept)
		error_set(catalog->error, "%s: there is no ELF program or library in it",
			  operands.words[0]);
	return !failed(catalog->error);
}

struct module *
catalog_module(struct catalog *catalog, struct given_binary *given)
{
	if (given->module)
		return given->module;

	struct module *module = arena_array(&catalog->arena, 1, sizeof *module);

	module->code = given->binary;
	module->debug = binaries_debug_file(catalog->binaries, given->binary, catalog->error);
	module->names = &catalog->names;
	module->error = catalog->error;
	if (failed(catalog->error) || !module_open(module)) {
		module_free(module);
		return NULL;
	}
	return given->module = *ARRAY_PUSH(catalog->modules) = module;
}

static size_t
common_ending(struct span a, struct span b)
{
	size_t length = 0;

	while (length < MIN(a.len, b.len) && a.ptr[a.len - length - 1] == b.ptr[b.len - length - 1])
		length++;
	return length;
}

/* If so, it sets *symbol to the one that the kernel's offsets count from. */
static bool
is_kernel(struct span path, struct span *symbol)
{
	*symbol = path;
	return span_skip(symbol, SPAN(MODULE_KERNEL));
}

/* Counted ranges, and text without mappings, do not say whose addresses they hold. */
static bool
is_nameless(struct span path)
{
	return span_is(path, MODULE_LINK_ADDRESSES) || span_is(path, MODULE_TEXT_OFFSETS) ||
	       span_is(path, MODULE_FILE_OFFSETS);
}

/* Returns 0 if the names differ. The more of the directories agree, the higher is the result. */
static size_t
likeness(struct span path, const struct given_binary *given)
{
	const struct span typed = span_of(given->binary->path), deleted = SPAN(" (deleted)");
	struct span symbol;

	if (is_nameless(path))
		return 1;
	if (is_kernel(path, &symbol))
		return span_starts(path_last_part(typed), SPAN("vmlinux"));
	if (span_ends(path, deleted))
		path.len -= deleted.len;
	if (span_equal(path_last_part(path), path_last_part(given->real_path)))
		return common_ending(path, given->real_path);

	/* GCC's manual calls the copy that keeps its debug information NAME.unstripped. */
	struct span rest = path_last_part(typed);

	return span_skip(&rest, path_last_part(path)) &&
	       (!rest.len || span_is(rest, ".unstripped"));
}

static bool
are_twins(const struct given_binary *a, const struct given_binary *b)
{
	return span_equal(a->real_path, b->real_path) ||
	       (a->binary->id.len && span_equal(a->binary->id, b->binary->id));
}

/* Sets *rival to another build whose name fits as well, if there is one. */
static struct given_binary *
find_by_name(struct catalog *catalog, struct span path, const struct given_binary **rival)
{
	struct given_binary *best = NULL;
	size_t most = 0;

	for (size_t i = 0; i < catalog->given.len; i++) {
		struct given_binary *given = &catalog->given.items[i];
		const size_t fit = likeness(path, given);

		if (fit > most) {
			best = given;
			most = fit;
			*rival = NULL;
		} else if (fit && fit == most && !are_twins(best, given)) {
			*rival = given;
		}
	}
	return best;
}

/* perf keeps 20 bytes of an id, and an old one pads a shorter id with zeros. */
static bool
is_recorded_id(struct span recorded, struct span id)
{
	enum { KEPT_DIGITS = 40 };

	id.len = MIN(id.len, KEPT_DIGITS);
	recorded.len = MIN(recorded.len, KEPT_DIGITS);
	if (!id.len || !span_skip(&recorded, id))
		return false;
	while (span_skip(&recorded, SPAN("0")))
		continue;
	return recorded.len == 0;
}

static struct given_binary *
find_binary(struct catalog *catalog, struct recorded_module *recorded)
{
	const struct given_binary *rival = NULL;

	for (size_t i = 0; recorded->build_id.len && i < catalog->given.len; i++)
		if (is_recorded_id(recorded->build_id, catalog->given.items[i].binary->id))
			return &catalog->given.items[i];

	struct given_binary *namesake = find_by_name(catalog, recorded->path, &rival);

	if (recorded->build_id.len) {
		recorded->other_build = namesake;
		return NULL;
	}
	if (rival && span_is(recorded->path, MODULE_LINK_ADDRESSES))
		error_set(catalog->error, "the addresses may be those of %s or %s: " NO_MAPPINGS,
			  namesake->binary->path, rival->binary->path);
	else if (rival)
		error_set(catalog->error,
			  "%.*s has no build id in the recording, so it may be %s or %s; give only "
			  "the one that ran",
			  SPAN_BRIEF(recorded->path), namesake->binary->path, rival->binary->path);
	return rival ? NULL : namesake;
}

static void
find_base(struct recorded_module *recorded)
{
	const struct module *module = recorded->module;
	const struct elf *elf = &module->code->elf;
	struct span name;

	if (is_kernel(recorded->path, &name)) {
		const struct elf_symbol *symbol = module_find_symbol(module, name);

		if (symbol)
			recorded->base = symbol->address;
		else
			error_set(module->error,
				  "%s: expected the kernel's symbol %.*s, found none",
				  module->code->path, SPAN_BRIEF(name));
	} else if (span_is(recorded->path, MODULE_TEXT_OFFSETS)) {
		for (size_t i = elf->segment_count; i--;)
			if (elf->segments[i].type == ELF_SEGMENT_LOAD &&
			    elf->segments[i].executable)
				recorded->base =
				    elf->segments[i].address / PROFGEN_PAGE * PROFGEN_PAGE;
	} else {
		recorded->has_file_offsets = !span_is(recorded->path, MODULE_LINK_ADDRESSES);
	}
}

struct recorded_module *
catalog_find(struct catalog *catalog, struct span path, struct span build_id)
{
	const uint64_t hash = hash_span(hash_span(0, path), build_id);
	struct map_probe probe = map_probe(&catalog->recorded_by_name, hash);
	struct recorded_module *recorded;

	while ((recorded = map_next(&catalog->recorded_by_name, &probe)))
		if (span_equal(recorded->path, path) && span_equal(recorded->build_id, build_id))
			return recorded;
	recorded = *ARRAY_PUSH(catalog->recorded) =
	    arena_array(&catalog->arena, 1, sizeof *recorded);
	recorded->path = arena_span(&catalog->arena, path);
	recorded->build_id = arena_span(&catalog->arena, build_id);
	map_insert(&catalog->recorded_by_name, hash, recorded);

	struct given_binary *given = find_binary(catalog, recorded);

	if (given && (recorded->module = catalog_module(catalog, given))) {
		recorded->module->is_matched_by_name |= !build_id.len;
		find_base(recorded);
	}
	return recorded;
}

uint64_t
link_address(const struct recorded_module *recorded, uint64_t offset)
{
	const struct elf *elf = &recorded->module->code->elf;

	if (!recorded->has_file_offsets)
		return recorded->base + offset;
	for (size_t i = 0; i < elf->segment_count; i++) {
		const struct elf_segment *segment = &elf->segments[i];

		if (segment->type == ELF_SEGMENT_LOAD && segment->executable &&
		    offset - segment->offset < segment->file_size)
			return segment->address + (offset - segment->offset);
	}
	return ELSEWHERE;
}

/* A fleet runs several builds at once, so it is enough if the binary is one of them. */
static bool
check_build(const struct recorded_module *recorded, struct error *error)
{
	const struct given_binary *given = recorded->other_build;

	if (!given || !recorded->samples)
		return true;

	const struct span id = given->binary->id.len ? given->binary->id : SPAN("none");

	if (!given->module)
		return fail(error,
			    "wrong binary: %.*s was recorded with build id %.*s, but %s has %.*s",
			    SPAN_BRIEF(recorded->path), SPAN_BRIEF(recorded->build_id),
			    given->binary->path, SPAN_BRIEF(id));
	warn("%" PRIu64 " samples of %.*s are left out: they have build id %.*s, but %s has %.*s",
	     recorded->samples, SPAN_BRIEF(recorded->path), SPAN_BRIEF(recorded->build_id),
	     given->binary->path, SPAN_BRIEF(id));
	return true;
}

bool
catalog_check(const struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->recorded.len; i++)
		if (!check_build(catalog->recorded.items[i], catalog->error))
			return false;
	return !failed(catalog->error);
}

void
catalog_free(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->modules.len; i++)
		module_free(catalog->modules.items[i]);
	free(catalog->given.items);
	free(catalog->recorded.items);
	free(catalog->modules.items);
	map_free(&catalog->recorded_by_name);
	name_pool_free(&catalog->names);
	arena_free(&catalog->arena);
}
