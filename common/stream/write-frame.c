/*
 * Writes the line of a frame. In the abbreviated spelling a name is spelled out once, on a line
 * that gives it a number, and a key leaves out the steps that it shares with the key before it.
 * scan.c reads both.
 */
#include "stream/marks.h"
#include "stream/name-pool.h"
#include "stream/writer.h"

enum { REFERENCE_MAX = sizeof NAME_REFERENCE - 1 + DECIMAL_MAX }; /* bytes in a reference */

static void
define_name(struct frame_output *frames, struct pooled_name *name)
{
	struct output *out = frames->out;

	name->abbreviation = ++frames->defined_names;
	buf_puts(&out->buf, NAME_DEFINITION);
	buf_decimal(&out->buf, name->abbreviation);
	buf_putc(&out->buf, '\t');
	write_line(out, name->text);
}

/* Prints the reference to a name, and returns its end. A new name is defined first. */
static inline char *
print_name_reference(char *to, struct frame_output *frames, struct span name)
{
	struct pooled_name *pooled = pooled_name_of(name);

	if (!pooled->abbreviation)
		define_name(frames, pooled);
	memcpy(to, NAME_REFERENCE, sizeof NAME_REFERENCE - 1);
	return print_decimal(to + sizeof NAME_REFERENCE - 1, pooled->abbreviation);
}

static struct span
abbreviate_key(struct frame_output *frames, struct path *path)
{
	struct buf *key = &frames->key;

	key->len = 0;
	if (path->unchanged) {
		buf_putc(key, SAME_STEPS);
		buf_decimal(key, path->unchanged);
	}
	for (; path->unchanged < path->steps.len; path->unchanged++) {
		const struct step step = path_step(path, path->unchanged);
		char *to = buf_reserve(key, PLACE_MAX + REFERENCE_MAX + 3);

		if (key->len)
			*to++ = ',';
		if (step.mark)
			*to++ = step.mark;
		to = print_place(to, step.place);
		*to++ = ':';
		buf_commit(key, print_name_reference(to, frames, step.name));
	}
	return path_key(key);
}

static char *
replace_by_reference(char *to, struct frame_output *frames, struct span *name)
{
	*name = span_between(to, print_name_reference(to, frames, *name));
	return to + name->len;
}

static void
abbreviate_names(struct frame_output *frames, struct record *record)
{
	char *to = buf_reserve(&frames->references, (record->nfields + (size_t)1) * REFERENCE_MAX);

	to = replace_by_reference(to, frames, &record->name);
	for (struct field *f = record->fields; f < record->fields + record->nfields; f++)
		if (tag_schemas[f->tag].text == TEXT_NAME)
			to = replace_by_reference(to, frames, &f->text);
}

void
write_frame(struct frame_output *frames, struct record *record, struct path *path)
{
	if (frames->abbreviates) {
		record->key = abbreviate_key(frames, path);
		abbreviate_names(frames, record);
	} else {
		record->key = path_spell(path);
	}
	write_record(frames->out, record);
}

void
frame_output_free(struct frame_output *frames)
{
	buf_free(&frames->key);
	buf_free(&frames->references);
}
