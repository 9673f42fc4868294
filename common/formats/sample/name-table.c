#include "formats/sample/name-table.h"

#include "base/sort.h"
#include "stream/name.h"

/* The copies lie close together, which makes looking them up much faster. */
struct listed_name *
name_table_add(struct name_table *table, struct span name)
{
	struct listed_name *listed = map_get_text(&table->index, name);

	if (listed)
		return listed;
	listed = *ARRAY_PUSH(table->names) = arena_alloc(&table->arena, sizeof *listed);
	*listed = (struct listed_name){arena_span(&table->arena, name), table->names.len - 1};
	map_put_text(&table->index, listed);
	return listed;
}

static void
add_frame(struct name_table *table, const struct frame *frame, bool with_types)
{
	name_table_add(table, frame->name);
	for (const struct field *f = frame->fields; f < frame->fields + frame->nfields; f++)
		if (f->tag == TAG_CALL || (f->tag == TAG_TYPE && with_types))
			name_table_add(table, f->text);
}

void
name_table_build(struct name_table *table, const struct sample_writer *w)
{
	for (size_t i = 0; i < w->trees.roots.len; i++)
		for (struct walk at = walk_from(w->trees.roots.items[i]); at.frame; walk_step(&at))
			if (!at.leaving)
				add_frame(table, at.frame, w->features & HOLDS_TYPES);
	sort_by_text((void **)table->names.items, table->names.len);
	for (size_t i = 0; i < table->names.len; i++)
		table->names.items[i]->number = i;
}

void
name_table_free(struct name_table *table)
{
	free(table->names.items);
	map_free(&table->index);
	arena_free(&table->arena);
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
