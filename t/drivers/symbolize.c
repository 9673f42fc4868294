/*
 * symbolize stacks FILE     the inline stack of each address on standard input
 * symbolize headers FILE    the build id and the executable segments
 * symbolize counters FILE   the variables that describe profile counters
 */
#include <inttypes.h>

#include "codec-input.h"
#include "object/symbolize.h"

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
put_stacks(struct buf *out, const struct elf *elf, struct error *error)
{
	struct buf input = read_whole(stdin);
	struct dwarf *dwarf = dwarf_open(elf, error);
	struct inline_stack stack = {0};

	for (struct span rest = buf_view(&input); rest.len && !failed(error);) {
		uint64_t address;

		if (!parse_integer(span_cut(&rest, '\n'), &address))
			error_set(error, "expected an address on each line");
		else if (symbolize(dwarf, address, &stack))
			put_stack(out, &stack);
	}
	free(stack.frames.items);
	dwarf_close(dwarf);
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
report(struct buf *out, const char *mode, const struct elf *elf, struct error *error)
{
	if (strcmp(mode, "stacks") == 0) {
		put_stacks(out, elf, error);
	} else if (strcmp(mode, "headers") == 0) {
		put_headers(out, elf);
	} else {
		struct dwarf *dwarf = dwarf_open(elf, error);

		if (dwarf)
			dwarf_walk(dwarf, put_counters, out);
		dwarf_close(dwarf);
	}
}

int
main(int argc, char *argv[])
{
	FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
	struct error error = {0};
	struct buf out = {0};
	struct elf elf;

	diag_set_program("symbolize");
	if (!file)
		misuse("expected a mode and a readable file");

	struct buf bytes = read_whole(file);

	fclose(file);
	if (elf_open(&elf, buf_view(&bytes), &error)) {
		report(&out, argv[1], &elf, &error);
		elf_close(&elf);
	}
	if (failed(&error))
		complain("%s", error.text);
	else
		fwrite(buf_view(&out).ptr, 1, out.len, stdout);
	buf_free(&out);
	buf_free(&bytes);
	return failed(&error) || fflush(stdout) != 0;
}
