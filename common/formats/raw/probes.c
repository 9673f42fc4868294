/*
 * The "probes" formats, which do the work of llvm-profdata show --debug-info. A probe is the
 * description of one function's counters in debug information. The reader takes a program rather
 * than a profile, and emits only these comments, which the writers then print:
 *
 *	#file counters SIZE
 *	#file probe NAME SYMBOL HASH OFFSET COUNT FILE LINE
 */
#include <inttypes.h>

#include "base/sort.h"
#include "formats/heap/memprof.h"
#include "formats/raw/debug-counters.h"
#include "formats/shared/format.h"
#include "formats/shared/yaml.h"
#include "stream/name.h"

static void
emit_probe_note(const struct import *import, struct probe_point point)
{
	struct buf note = {0}, path = {0};

	point.file.root = SPAN("");
	source_file_path(&path, point.file);
	buf_puts(&note, "#file probe ");
	name_encode(&note, point.name);
	buf_putc(&note, ' ');
	name_encode(&note, point.symbol);
	buf_printf(&note, " 0x%" PRIX64 " 0x%" PRIX64 " %" PRIu64 " ", point.hash, point.offset,
		   point.count);
	name_encode(&note, buf_view(&path));
	buf_printf(&note, " %" PRIu32, point.line);
	import_emit(import, &(struct record){.key = buf_view(&note)});
	buf_free(&note);
	buf_free(&path);
}

static void
emit_notes(const struct import *import, const struct probe_points *points)
{
	char *size = xformat("#file counters 0x%" PRIx64, points->section_size);

	import_emit(import, &(struct record){.key = span_of(size)});
	free(size);
	for (size_t i = 0; i < points->list.len; i++)
		emit_probe_note(import, points->list.items[i]);
}

static bool
probes_read(struct import *import)
{
	struct probe_points points = {0};
	struct elf elf;

	if (!import->options->heap.probes)
		return fail_elsewhere(import->error,
				      "offset 0: unrecognized format: expected a profile, found "
				      "a program; name that with --binary");
	if (!source_slurp(import->source, import->error) ||
	    !elf_open(&elf, import->source->bytes, import->error))
		return false;

	struct dwarf *dwarf = dwarf_open(&elf, import->error);

	if (dwarf && probe_points_read(&points, &elf, dwarf, import->source->name, import->error))
		emit_notes(import, &points);
	free(points.list.items);
	dwarf_close(dwarf);
	elf_close(&elf);
	return !failed(import->error);
}

static bool
probes_sniff(struct span head)
{
	return span_starts(head, SPAN("\177ELF"));
}

/* Cuts the next name from a note and unescapes it. It is checked, as notes can be edited. */
static struct span
cut_raw_name(struct profile *profile, struct span *note, struct error *error)
{
	struct span name = SPAN("%");
	struct buf raw = {0};

	name_canonical(&profile->arena, span_cut_word(note), &name, error);
	name = arena_span(&profile->arena, name_raw(&raw, name));
	buf_free(&raw);
	return name;
}

static bool
no_probes(struct error *error)
{
	return fail(error, "the stream has no probes; they come from prof-parse --probes");
}

static int
compare_names(const void *a, const void *b)
{
	return span_compare(*(const struct span *)a, *(const struct span *)b);
}

static void
put_names(struct buf *out, struct span *names, size_t count)
{
	sort_stable(names, count, sizeof *names, compare_names);
	for (size_t i = 0; i < count; i++) {
		buf_put(out, names[i]);
		buf_putc(out, '\n');
	}
}

static bool
probes_write(struct profile *profile, const struct write_options *options, struct output *out,
	     struct error *error)
{
	struct span *names = arena_array(&profile->arena, profile->file_notes.len, sizeof *names);
	struct span size = SPAN("0x0");
	struct map offsets = {0};
	size_t count = 0;

	for (size_t i = 0; i < profile->file_notes.len; i++) {
		struct span note = profile->file_notes.items[i];

		if (note_skip_word(&note, "counters"))
			size = span_cut_word(&note);
		if (!note_skip_word(&note, "probe"))
			continue;
		names[count] = cut_raw_name(profile, &note, error);
		span_cut_word(&note);
		span_cut_word(&note);
		note = span_cut_word(&note);
		if (!map_get_text(&offsets, note)) {
			map_put_text(&offsets, arena_copy(&profile->arena, &note, sizeof note));
			count++;
		}
	}
	map_free(&offsets);
	if (!count)
		return no_probes(error);
	if (options->show.all_functions)
		put_names(&out->buf, names, count);
	if (options->show.detailed_summary)
		buf_printf(&out->buf, "Counters section size: %.*s bytes\n", SPAN_BRIEF(size));
	buf_printf(&out->buf, "Found %zu functions\n", count);
	return !failed(error);
}

static void
put_digits(struct buf *out, const char *key, struct span digits)
{
	yaml_put_key(out, "    ", key);
	buf_put(out, digits);
	buf_putc(out, '\n');
}

static void
put_probe(struct buf *out, struct profile *profile, struct span note, struct error *error)
{
	struct span part;

	yaml_put_string_entry(out, "  - ", "Function Name", cut_raw_name(profile, &note, error));
	if ((part = cut_raw_name(profile, &note, error)).len)
		yaml_put_string_entry(out, "    ", "Linkage Name", part);
	put_digits(out, "CFG Hash", span_cut_word(&note));
	put_digits(out, "Counter Offset", span_cut_word(&note));
	put_digits(out, "Num Counters", span_cut_word(&note));
	if ((part = cut_raw_name(profile, &note, error)).len)
		yaml_put_string_entry(out, "    ", "File", part);
	if (!span_is(part = span_cut_word(&note), "0"))
		put_digits(out, "Line", part);
}

static bool
probes_write_yaml(struct profile *profile, const struct write_options *options, struct output *out,
		  struct error *error)
{
	size_t count = 0;

	(void)options;
	for (size_t i = 0; i < profile->file_notes.len; i++) {
		struct span note = profile->file_notes.items[i];

		if (!note_skip_word(&note, "probe"))
			continue;
		if (count++ == 0)
			buf_puts(&out->buf, "---\nProbes:\n");
		put_probe(&out->buf, profile, note, error);
		output_drain(out);
	}
	if (!count)
		return no_probes(error);
	buf_puts(&out->buf, "...\n");
	return !failed(error);
}

const struct format format_probes = {
    .name = "probes",
    .families = FAMILY_BIT(FAMILY_INSTR),
    .sniff = probes_sniff,
    .read = probes_read,
    .write = probes_write,
    .options = "all-functions detailed-summary",
};

const struct format format_probes_yaml = {
    .name = "probes-yaml",
    .families = FAMILY_BIT(FAMILY_INSTR),
    .write = probes_write_yaml,
};
