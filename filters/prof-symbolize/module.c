/* Finds the functions of a binary, and decodes their instructions. */
#include "module.h"

#include "base/sort.h"
#include "formats/sample/gcc.h"
#include "stream/name.h"

bool
module_open(struct module *module)
{
	/* Stripping moves the symbol table to the debug file. */
	const struct binary *with_symbols =
	    module->debug && elf_find_section(&module->debug->elf, ".symtab") ? module->debug
									      : module->code;
	const uint16_t machine = module->code->elf.machine;

	if (machine != ELF_MACHINE_X86_64 && machine != ELF_MACHINE_AARCH64)
		return fail(module->error,
			    "%s: expected code for x86-64 or AArch64, found ELF machine %u",
			    module->code->path, machine);
	if (!elf_read_symbols(&with_symbols->elf, &module->symbols, module->error))
		return fail_at(module->error, "%s", with_symbols->path);
	module->landing_pads = (struct landing_pads){.elf = &module->code->elf};
	module->patches_itself = elf_find_section(&module->code->elf, ".altinstructions") != NULL;
	module->has_fs_discriminators =
	    module_find_symbol(module, SPAN("__llvm_fs_discriminator__")) != NULL;
	return true;
}

bool
module_check(const struct module *module)
{
	if (failed(&module->landing_pads.error))
		return fail(module->error, "%s: %s", module->code->path,
			    module->landing_pads.error.text);
	return (!module->debug || binary_check(module->debug, module->error)) &&
	       !failed(module->error);
}

bool
fail_without_debug_info(const struct module *module)
{
	return fail(module->error,
		    "%s: no debug information: build it with -g, or give its debug file too",
		    module->code->path);
}

void
module_free(struct module *module)
{
	free(module->symbols.items);
	landing_pads_free(&module->landing_pads);
	free(module->functions.items);
	free(module->samples.items);
	free(module->ranges.items);
	free(module->branches.items);
	free(module->stacks.items);
	map_free(&module->functions_by_origin);
	arena_free(&module->arena);
}

void
module_set_aside(struct module *module)
{
	binary_set_aside(module->debug);
	module->functions.len = 0;
	arena_free(&module->arena);
	alloc_release();
}

struct span
module_bytes_at(const struct module *module, uint64_t address)
{
	const struct elf *elf = &module->code->elf;

	for (size_t i = 0; i < elf->segment_count; i++) {
		const struct elf_segment *segment = &elf->segments[i];
		const uint64_t into = address - segment->address;
		const uint64_t start = saturating_add(segment->offset, into);

		if (segment->type == ELF_SEGMENT_LOAD && into < segment->file_size &&
		    start < elf->file.len)
			return (struct span){
			    elf->file.ptr + start,
			    (size_t)MIN(segment->file_size - into, elf->file.len - start)};
	}
	return SPAN("");
}

const struct elf_symbol *
module_find_symbol(const struct module *module, struct span name)
{
	for (size_t i = 0; i < module->symbols.len; i++)
		if (span_equal(module->symbols.items[i].name, name))
			return &module->symbols.items[i];
	return NULL;
}

/* Returns how many symbols start at or before an address. */
static size_t
symbols_up_to(const struct module *module, uint64_t address)
{
	size_t low = 0;

	for (size_t high = module->symbols.len; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (module->symbols.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static const struct elf_symbol *
function_symbol_at(const struct module *module, uint64_t address)
{
	const struct elf_symbol *symbols = module->symbols.items;
	const size_t end = symbols_up_to(module, address);

	for (size_t i = end; i && symbols[i - 1].address == symbols[end - 1].address; i--)
		if (symbols[i - 1].is_function &&
		    address - symbols[i - 1].address < symbols[i - 1].size)
			return &symbols[i - 1];
	return NULL;
}

/* Removes the suffixes that a compiler adds after it has looked the name up in the profile. */
static struct span
without_late_suffixes(struct span name)
{
	const struct span suffixes[] = {SPAN(".llvm."), SPAN(".part.")};

	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		const size_t dot = span_find_last(name, '.');

		if (dot != SPAN_ABSENT && span_ends((struct span){name.ptr, dot + 1}, suffixes[i]))
			name.len = dot + 1 - suffixes[i].len;
	}
	return name;
}

/*
 * Of several pieces, the entry starts the one whose symbol has the function's own name. Without
 * symbols it is the first, as compilers list them.
 */
static uint64_t
find_entry(const struct module *module, const struct dwarf_function *source)
{
	const struct elf_symbol *symbols = module->symbols.items;

	for (size_t piece = 0; source->range_count > 1 && piece < source->range_count; piece++) {
		const uint64_t start = source->ranges[piece].start;

		for (size_t i = symbols_up_to(module, start); i && symbols[i - 1].address == start;
		     i--)
			if (span_equal(without_late_suffixes(symbols[i - 1].name), source->name))
				return start;
	}
	return source->ranges[0].start;
}

/*
 * For a C++ function that is local to its file, GCC's debug information has only a bare name, such
 * as "parse". GCC would give that profile to any one of the namesakes, so this finds the mangled
 * name. Equal functions may share their code, and then the symbol that holds the bare name is
 * meant.
 */
static struct span
mangled_name(const struct module *module, uint64_t entry, struct span name)
{
	const struct elf_symbol *symbols = module->symbols.items;
	struct span rest = name, mangled = name;
	const struct span bare = span_cut(&rest, '<');

	if (span_starts(name, SPAN("_Z")))
		return name;
	for (size_t i = symbols_up_to(module, entry); i && symbols[i - 1].address == entry; i--) {
		rest = symbols[i - 1].name;
		if (!span_starts(rest, SPAN("_Z")))
			continue;
		mangled = span_cut(&rest, '.'); /* A clone has a suffix, such as .isra.0. */
		if (span_find(mangled, bare) != SPAN_ABSENT)
			break;
	}
	return mangled;
}

static int
compare_pieces(const void *left, const void *right)
{
	const struct code_range *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

static void
decode(struct module *module, struct function *function)
{
	ARRAY(struct instruction) decoded = {0};
	uint64_t address = 0;

	for (size_t i = 0; i < function->piece_count; i++) {
		const struct code_range piece = function->pieces[i];

		/* The pieces of a damaged file may overlap. */
		address = MAX(address, piece.start);
		for (struct span code = module_bytes_at(module, address);
		     address < piece.end && code.len;) {
			const struct instruction next =
			    instruction_decode(module->code->elf.machine, code, address);

			*ARRAY_PUSH(decoded) = next;
			address += next.length;
			code = span_after(code, MIN(code.len, next.length));
		}
	}
	function->instruction_count = decoded.len;
	function->instructions =
	    arena_copy(&module->arena, decoded.items, decoded.len * sizeof *decoded.items);
	function->counts = arena_array(&module->arena, decoded.len, sizeof *function->counts);
	free(decoded.items);
}

/* origin is the symbol or the entry of debug information that the function is made from. */
static struct function *
add_function(struct module *module, const void *origin, const struct dwarf_function *source,
	     bool is_from_gcc)
{
	const uint64_t entry = find_entry(module, source);
	const struct span name =
	    is_from_gcc ? mangled_name(module, entry, source->name) : source->name;
	struct function *function = arena_array(&module->arena, 1, sizeof *function);
	struct code_range *pieces =
	    arena_copy(&module->arena, source->ranges, source->range_count * sizeof *pieces);

	sort_stable(pieces, source->range_count, sizeof *pieces, compare_pieces);
	function->name =
	    name_pool_add(module->names, name_spell(&module->arena, without_late_suffixes(name)));
	function->entry = entry;
	function->is_from_gcc = is_from_gcc;
	function->pieces = pieces;
	function->piece_count = source->range_count;
	function->has_only_lines =
	    module->debug && dwarf_has_only_lines_at(module->debug->dwarf, function->entry);
	decode(module, function);
	map_put_id(&module->functions_by_origin, (uintptr_t)origin, function);
	return *ARRAY_PUSH(module->functions) = function;
}

static struct function *
function_from_debug_info(struct module *module, uint64_t address)
{
	struct dwarf *dwarf = module->debug ? module->debug->dwarf : NULL;
	const struct dwarf_function *source = dwarf ? dwarf_function_at(dwarf, address) : NULL;

	if (!source || !source->name.len || !source->range_count)
		return NULL;

	struct function *function = map_get_id(&module->functions_by_origin, (uintptr_t)source);

	if (!function) {
		const struct span producer = dwarf_producer_at(dwarf, address);
		const struct gcc_version *version = gcc_version_for_producer(producer);

		function =
		    add_function(module, source, source, span_starts(producer, SPAN("GNU ")));
		function->has_debug_info = true;
		function->numbers_copies = version && version->numbers_copies;
	}
	return function;
}

static struct function *
function_from_symbols(struct module *module, uint64_t address)
{
	const struct elf_symbol *symbol = function_symbol_at(module, address);

	if (!symbol)
		return NULL;

	struct function *function = map_get_id(&module->functions_by_origin, (uintptr_t)symbol);
	const struct code_range piece = {symbol->address,
					 saturating_add(symbol->address, symbol->size)};
	const struct dwarf_function source = {
	    .name = symbol->name, .ranges = &piece, .range_count = 1};

	return function ? function : add_function(module, symbol, &source, false);
}

struct function *
module_function_at(struct module *module, uint64_t address)
{
	if (address == ELSEWHERE)
		return NULL;

	struct function *function = function_from_debug_info(module, address);

	if (!function)
		function = function_from_symbols(module, address);
	return function && function->instruction_count ? function : NULL;
}

/* The symbol of a local function may have a number after its name, to keep it apart in a link. */
static struct span
without_number(struct span name)
{
	const size_t dot = span_find_last(name, '.');
	uint64_t number;

	if (dot != SPAN_ABSENT && parse_decimal(span_after(name, dot + 1), &number))
		name.len = dot;
	return name;
}

void
module_mark_namesakes(struct module *module)
{
	struct map has_run = {0};

	for (size_t i = 0; i < module->functions.len; i++) {
		struct function *function = module->functions.items[i];

		if (function->has_run && function->has_debug_info && !function->is_from_gcc)
			map_put_text(&has_run, function);
	}
	for (size_t i = 0; i < module->symbols.len; i++) {
		const struct elf_symbol *symbol = &module->symbols.items[i];
		const struct span name = without_late_suffixes(symbol->name);
		struct function *function =
		    map_get_text(&has_run, name) || map_get_text(&has_run, without_number(name))
			? module_callee(module, symbol->address)
			: NULL;

		if (function && map_get_text(&has_run, function->name))
			function->has_run = true;
	}
	map_free(&has_run);
}

size_t
function_index_of(const struct function *function, uint64_t address)
{
	size_t low = 0;

	for (size_t high = function->instruction_count; high - low > 1;) {
		const size_t middle = low + (high - low) / 2;

		if (function->instructions[middle].address <= address)
			low = middle;
		else
			high = middle;
	}
	return low;
}

size_t
function_index_at(const struct function *function, uint64_t address)
{
	const size_t index = function_index_of(function, address);

	return function->instructions[index].address == address ? index : NO_INSTRUCTION;
}

struct site
module_site(struct module *module, uint64_t address)
{
	struct function *function = module_function_at(module, address);
	const struct site site = {function, function ? function_index_of(function, address) : 0};

	if (!function || site_instruction(site)->address != address ||
	    site_instruction(site)->kind == INSTRUCTION_INVALID)
		return (struct site){0};
	return site;
}

struct function *
module_callee(struct module *module, uint64_t address)
{
	struct function *function = module_function_at(module, address);

	return function && function->has_debug_info && function->entry == address ? function : NULL;
}

/* Linux turns calls and jumps into no-ops: those for tracing at most entries, for example. */
static bool
always_branches(const struct module *module, const struct instruction *at)
{
	if (at->kind == INSTRUCTION_CALL || at->kind == INSTRUCTION_INDIRECT_CALL ||
	    at->kind == INSTRUCTION_JUMP)
		return !module->patches_itself;
	return at->kind == INSTRUCTION_RETURN;
}

bool
runs_straight(const struct module *module, struct site first, struct site last)
{
	if (!first.function || first.function != last.function || first.index > last.index)
		return false;
	for (const struct instruction *at = site_instruction(first); at < site_instruction(last);
	     at++)
		if (always_branches(module, at) || at->address + at->length != at[1].address)
			return false;
	return true;
}
