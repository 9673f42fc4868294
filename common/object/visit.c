/* Picks the reader for an object or a container of objects, and lists the sections of ELF. */
#include "object/elf.h"
#include "object/sections-private.h"

static bool
elf_is_recognized(struct span file)
{
	return span_starts(file, SPAN("\177ELF"));
}

static bool
elf_list_sections(struct object *object, struct error *error)
{
	struct elf elf;

	if (!elf_open(&elf, object->bytes, error))
		return false;
	object->big_endian = elf.big_endian;
	object->build_id = elf.build_id;
	for (size_t i = 0; i < elf.section_count; i++) {
		const struct elf_section *section = &elf.sections[i];

		/* Only short names are ever wanted, and measuring long ones could be quadratic. */
		*ARRAY_PUSH(object->sections) = (struct object_section){
		    {section->name, strnlen(section->name, LONGEST_SECTION_NAME)},
		    section->offset,
		    section->type == ELF_SECTION_NO_BITS ? 0 : section->size,
		    (section->flags & ELF_SECTION_COMPRESSED) != 0};
	}
	elf_close(&elf);
	return true;
}

static const struct object_format {
	bool (*is_recognized)(struct span file);
	bool (*list_sections)(struct object *object, struct error *error);
} object_formats[] = {
    {elf_is_recognized, elf_list_sections},
    {macho_is_recognized, macho_list_sections},
    {wasm_is_recognized, wasm_list_sections},
    {coff_is_recognized, coff_list_sections},
};

static const struct object_format *
find_format(struct span file)
{
	for (size_t i = 0; i < COUNT_OF(object_formats); i++)
		if (object_formats[i].is_recognized(file))
			return &object_formats[i];
	return NULL;
}

bool
object_is_recognized(struct span file)
{
	return find_format(file) || archive_is_recognized(file) || universal_is_recognized(file);
}

bool
object_visit_member(struct span bytes, struct span name, const struct object_visitor *visitor,
		    struct error *error)
{
	const struct object_format *format = find_format(bytes);
	struct object object = {.bytes = bytes, .member = name};
	const bool ok = !format || (format->list_sections(&object, error) &&
				    visitor->visit(visitor->context, &object, error));

	free(object.sections.items);
	if (!ok && name.len)
		error_prefix(error, "%.*s", SPAN_BRIEF(name));
	return ok;
}

bool
object_visit(struct span file, const struct object_visitor *visitor, struct error *error)
{
	if (archive_is_recognized(file))
		return archive_visit(file, visitor, error);
	if (universal_is_recognized(file))
		return universal_visit(file, visitor, error);
	if (find_format(file))
		return object_visit_member(file, SPAN(""), visitor, error);
	if (span_starts(file, SPAN("BC\xc0\xde")))
		return fail(error, "expected an object, found LLVM bitcode, as -flto makes; "
				   "give the linked program");
	if (wasm_is_component(file))
		return fail(error, "expected an object, found a WebAssembly component; give the "
				   "module that it was made from");
	if (span_starts(file, SPAN("#!")))
		return fail(error, "expected an object, found a script; if it is a wrapper, "
				   "give the program that it runs");
	return fail(error, "expected an object (ELF, Mach-O, COFF, PE or WebAssembly) or an "
			   "archive, found something else");
}

struct cursor
object_read_section(const struct object *object, const struct object_section *section,
		    const char *what, struct error *error)
{
	struct cursor file = cur_over(object->bytes, what, error);

	file.big_endian = object->big_endian;
	cur_seek(&file, section->size ? section->offset : 0);
	if (section->is_compressed)
		cur_error(&file,
			  "the section is compressed; llvm-objcopy --compress-sections %s=none "
			  "undoes that",
			  what);
	return cur_section(&file, section->size, what);
}
