/*
 * symbolize stacks FILE     the inline stack of each address on standard input
 * symbolize headers FILE    the build id and the executable segments
 * symbolize counters FILE   the variables that describe profile counters
 * symbolize functions FILE  each function that has code, with its ranges
 * symbolize symbols FILE    the symbol table
 * symbolize code FILE       each instruction of the executable sections
 *
 * Directories of debug files may follow.
 */
#include <inttypes.h>

#include "codec-input.h"
#include "object/binaries.h"
#include "object/instruction.h"
#include "object/symbolize.h"
#include "object/symbols.h"

static void
put_path(struct buf *out, struct source_file file)
{
	buf_putc(out, ' ');
	if (file.name.len)
		source_file_path(out, file);
	else
		buf_puts(out, "??");
}

static void
put_frame(struct buf *out, struct source_frame frame)
{
	buf_put(out, frame.function.len ? frame.function : SPAN("??"));
	put_path(out, frame.file);
	buf_printf(out, " %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32 "\n", frame.start_line,
		   frame.line, frame.column, frame.discriminator);
}

/* As llvm-symbolizer: there is always a frame. */
static void
put_stack(struct buf *out, struct inline_stack *stack)
{
	if (!stack->frames.len)
		*ARRAY_PUSH(stack->frames) = (struct source_frame){0};
	for (size_t i = 0; i < stack->frames.len; i++)
		put_frame(out, stack->frames.items[i]);
	buf_putc(out, '\n');
}

static void
put_stacks(struct buf *out, struct dwarf *dwarf, struct error *error)
{
	struct buf input = read_whole(stdin);
	struct inline_stack stack = {0};

	for (struct span rest = buf_view(&input); rest.len && !failed(error);) {
		uint64_t address;

		if (!parse_integer(span_cut(&rest, '\n'), &address))
			error_set(error, "expected an address on each line");
		else if (symbolize(dwarf, address, &stack))
			put_stack(out, &stack);
		else
			break;
	}
	free(stack.frames.items);
	buf_free(&input);
}

static void
put_headers(struct buf *out, const struct elf *elf)
{
	buf_puts(out, "id ");
	buf_hex(out, elf->build_id);
	buf_putc(out, '\n');
	for (size_t i = 0; i < elf->segment_count; i++) {
		const struct elf_segment *segment = &elf->segments[i];

		if (segment->type == ELF_SEGMENT_LOAD && segment->executable)
			buf_printf(out, "code %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
				   segment->offset, segment->address, segment->memory_size);
	}
}

static bool
put_annotation(void *out, const struct die *die)
{
	struct span name, text;
	uint64_t number;

	if (die->tag != DW_TAG_LLVM_annotation || !die_string(die, DW_AT_name, &name))
		return true;
	if (die_string(die, DW_AT_const_value, &text))
		buf_printf(out, "\t%.*s: %.*s\n", SPAN_BRIEF(name), SPAN_BRIEF(text));
	else if (die_number(die, DW_AT_const_value, &number))
		buf_printf(out, "\t%.*s: %" PRIu64 "\n", SPAN_BRIEF(name), number);
	return true;
}

static bool
put_counters(void *out, const struct die *die)
{
	struct span name;
	uint64_t address = 0, code = 0;

	if (die->tag != DW_TAG_variable || !die->parent || !die_string(die, DW_AT_name, &name) ||
	    !span_starts(name, SPAN("__profc_")))
		return true;
	die_static_address(die, &address);
	die_address(die->parent, DW_AT_low_pc, &code);
	buf_printf(out, "%016" PRIx64 " %016" PRIx64 " ", address, code);
	buf_put(out, die_function_name(die->parent));
	put_path(out, die_declared_file(die->parent));
	buf_printf(out, " %" PRIu32 "\n", die_declared_line(die->parent));
	return die_walk_below(die, put_annotation, out);
}

static void
put_function(void *out, const struct dwarf_function *function)
{
	buf_put(out, function->name);
	for (size_t i = 0; i < function->range_count; i++)
		buf_printf(out, " %" PRIx64 "-%" PRIx64, function->ranges[i].start,
			   function->ranges[i].end);
	buf_putc(out, '\n');
}

static void
put_symbols(struct buf *out, const struct elf *elf, struct error *error)
{
	symbol_list symbols = {0};

	elf_read_symbols(elf, &symbols, error);
	for (size_t i = 0; i < symbols.len; i++) {
		const struct elf_symbol *s = &symbols.items[i];

		buf_printf(out, "%016" PRIx64 " %" PRIu64 " %s %s\n", s->address, s->size,
			   s->is_function ? "function" : "other", s->name.ptr);
	}
	free(symbols.items);
}

/* As a disassembler does, this starts afresh at each symbol. */
static void
print_section(const struct elf *elf, struct elf_section *section, const symbol_list *symbols,
	      struct error *error)
{
	static const char *const kinds[] = {"other",	     "invalid",	      "nop",	"trap",
					    "call",	     "indirect-call", "return", "jump",
					    "indirect-jump", "conditional"};
	struct cursor c = elf_read_section(elf, section, error);
	const struct span code = cur_span(&c, c.len);

	for (size_t at = 0, next = 0; at < code.len;) {
		const struct instruction found =
		    instruction_decode(elf->machine, span_after(code, at), section->address + at);

		printf("%" PRIx64 " %u %s %" PRIx64 "\n", found.address, found.length,
		       kinds[found.kind], found.target);
		while (next < symbols->len && symbols->items[next].address <= found.address)
			next++;
		at += (size_t)MIN(found.length, next < symbols->len
						    ? symbols->items[next].address - found.address
						    : UINT64_MAX);
	}
}

static void
print_code(const struct elf *elf, struct error *error)
{
	symbol_list symbols = {0};

	elf_read_symbols(elf, &symbols, error);
	for (size_t i = 0; i < elf->section_count; i++)
		if (elf->sections[i].flags & ELF_SECTION_EXECUTABLE)
			print_section(elf, &elf->sections[i], &symbols, error);
	free(symbols.items);
}

static void
report_dwarf(struct buf *out, const char *mode, struct binary *binary, struct error *error)
{
	if (strcmp(mode, "stacks") == 0)
		put_stacks(out, binary->dwarf, error);
	else if (strcmp(mode, "functions") == 0)
		dwarf_list_functions(binary->dwarf, put_function, out);
	else
		dwarf_walk(binary->dwarf, put_counters, out);
	binary_check(binary, error);
}

static void
report(struct buf *out, const char *mode, struct binary *binary, struct error *error)
{
	if (strcmp(mode, "headers") == 0)
		put_headers(out, &binary->elf);
	else if (strcmp(mode, "symbols") == 0)
		put_symbols(out, &binary->elf, error);
	else if (strcmp(mode, "code") == 0)
		print_code(&binary->elf, error);
	else if ((binary = binary_with_dwarf(binary, error)))
		report_dwarf(out, mode, binary, error);
}

int
main(int argc, char *argv[])
{
	struct binaries *set = binaries_new();
	const struct option directory = OPTION_DEBUG_DIRECTORY(set);
	struct error error = {0};
	struct buf out = {0};

	diag_set_program("symbolize");
	if (argc < 3)
		misuse("expected a mode and a file");
	for (int i = 3; i < argc; i++)
		binaries_add_directory(&directory, argv[i]);
	binaries_claim(set, &error);

	struct binary *binary = binaries_open(set, argv[2], &error);

	if (binary)
		report(&out, argv[1], binary, &error);
	if (binaries_release(set, &error))
		fwrite(buf_view(&out).ptr, 1, out.len, stdout);
	else
		complain("%s", error.text);
	buf_free(&out);
	binaries_free(set);
	return failed(&error) || fflush(stdout) != 0;
}
