/* Collects and numbers the names that a binary sample profile refers to. */
#include "formats/sample/name-table.h"

#include "base/sort.h"
#include "stream/name.h"

void
name_table_build(struct name_table *table, struct sample_writer *w)
{
	const struct name_pool *pool = &w->profile->names;
	const struct trees *trees = w->trees;
	const unsigned wanted = NAME_OF_FUNCTION | (w->features & HOLDS_TYPES ? NAME_OF_TYPE : 0);
	bool *is_listed = xcalloc(pool->list.len + 1, sizeof *is_listed);

	for (size_t i = 0; i < trees->name_uses.len; i++)
		is_listed[i] = trees->name_uses.items[i] & wanted;
	for (size_t i = 0; trees->type.kind == KIND_CONTEXT && i < trees->roots.len; i++) {
		const struct callers callers = trees->roots.items[i]->callers;

		trees_look_ahead(trees, i);
		for (size_t j = 0; j < callers.len; j++)
			is_listed[callers.items[j].name->index] = true;
	}
	for (size_t i = 0; i < pool->list.len; i++)
		if (is_listed[i])
			*ARRAY_PUSH(table->names) = pool->list.items[i];
	free(is_listed);
	w->name_numbers = table->numbers = xcalloc(pool->list.len + 1, sizeof *table->numbers);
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
