/* Collects and numbers the names that a binary sample profile refers to. */
#include "formats/sample/name-table.h"

#include "base/sort.h"
#include "stream/name.h"

/* Marks the names that the file will need for a frame. */
static void
mark_names(uint32_t *is_used, const struct frame *frame, bool holds_types)
{
	is_used[name_index(frame->name)] = true;
	for (size_t i = 0; i < frame->callers.len; i++)
		is_used[frame->callers.items[i].name->index] = true;
	for (const struct field *f = frame->fields; f < frame->fields + frame->nfields; f++)
		if (f->tag == TAG_CALL || (f->tag == TAG_TYPE && holds_types))
			is_used[name_index(f->text)] = true;
}

void
name_table_build(struct name_table *table, struct sample_writer *w)
{
	const struct name_pool *pool = &w->profile->names;

	w->name_numbers = table->numbers = xcalloc(pool->list.len + 1, sizeof *table->numbers);
	for (size_t i = 0; i < w->trees->roots.len; i++) {
		trees_look_ahead(w->trees, i);
		for (struct walk at = walk_from(w->trees->roots.items[i]); at.frame; walk_step(&at))
			if (!at.leaving)
				mark_names(table->numbers, at.frame, w->features & HOLDS_TYPES);
	}
	for (size_t i = 0; i < pool->list.len; i++)
		if (table->numbers[i])
			*ARRAY_PUSH(table->names) = pool->list.items[i];
	sort_by_text((void **)table->names.items, table->names.len);
	for (size_t i = 0; i < table->names.len; i++)
		table->numbers[table->names.items[i]->index] = (uint32_t)i;
}

void
name_table_free(struct name_table *table)
{
	free(table->names.items);
	free(table->numbers);
}

bool
put_terminated(struct buf *out, struct span name, struct error *error)
{
	const size_t start = out->len;

	name_decode(out, name);
	buf_putc(out, '\0');
	return strlen(out->data + start) == out->len - start - 1 ||
	       fail(error, "%.*s: this format cannot hold a NUL in a name", SPAN_BRIEF(name));
}
