/*
 * The input as a file that a sound program's debug information refers to: a .dwo file, a .dwp
 * package, or dwz's supplement. The programs are among the seeds, in PROF_FUZZ_FOLDER.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzz.h"
#include "object/binaries.h"
#include "object/symbolize.h"

struct role {
	const char *section; /* which shows that the input is meant for this role */
	const char *name, *program;
};

static const struct role roles[] = {
    {".debug_cu_index", "split.program.dwp", "seeds/split.program"},
    {".debug_info.dwo", "bare.dwo", "seeds/split.program"},
    {".debug_str", "dwz-common.obj", "seeds/object-dwz-after.obj"},
};

static const struct role *
role_of(struct span input)
{
	const struct role *role = NULL;
	struct elf elf;

	if (!elf_open(&elf, input, &(struct error){0}))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(roles) && !role && !elf_find_section(&elf, ".text"); i++)
		if (elf_find_section(&elf, roles[i].section))
			role = &roles[i];
	elf_close(&elf);
	return role;
}

static void
examine(void *dwarf, const struct dwarf_function *function)
{
	enum { BYTES = 200, STEP = 13 };
	const uint64_t start = function->ranges[0].start;
	struct inline_stack stack = {0};

	for (unsigned offset = 0; offset < BYTES; offset += STEP)
		symbolize(dwarf, start + offset, &stack);
	dwarf_producer_at(dwarf, start);
	dwarf_has_only_lines_at(dwarf, start);
	dwarf_forget_calls(dwarf);
	free(stack.frames.items);
}

static void
examine_program(const char *path, const char *directory)
{
	struct binaries *set = binaries_new();
	struct error error = {0};

	binaries_add_directory(&(struct option){.target = &set}, directory);
	binaries_claim(set, &error);

	struct binary *binary = binaries_open(set, path, &error);

	if (!binary)
		abort();
	if ((binary = binary_with_dwarf(binary, &error)))
		dwarf_list_functions(binary->dwarf, examine, binary->dwarf);
	binaries_release(set, &error);
	binaries_free(set);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct role *role = role_of((struct span){(const char *)data, size});
	const char *folder = getenv("PROF_FUZZ_FOLDER");

	if (!folder)
		abort();
	if (!role)
		return INPUT_UNWANTED;

	char *directory = xformat("%s/debug-files", folder);
	char *program = xformat("%s/%s", folder, role->program);
	char *path = xformat("%s/%s", directory, role->name);

	mkdir(directory, S_IRWXU);

	FILE *file = fopen(path, "wb");

	if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
		abort();
	examine_program(program, directory);
	unlink(path);
	rmdir(directory);
	free(path);
	free(program);
	free(directory);
	return 0;
}
