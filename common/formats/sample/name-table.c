/* Collects and numbers the names that a binary sample profile refers to. */
#include "formats/sample/name-table.h"

#include "base/sort.h"
#include "samples/builder.h"
#include "stream/name.h"

void
name_table_add_callers(struct callers callers)
{
	for (size_t i = 0; i < callers.len; i++)
		callers.items[i].name->uses |= NAME_OF_FUNCTION;
}

void
name_table_build(struct name_table *table, const struct sample_writer *w)
{
	const struct name_pool *pool = &w->profile->names;
	const unsigned wanted = NAME_OF_FUNCTION | (w->features & HOLDS_TYPES ? NAME_OF_TYPE : 0);

	for (size_t i = 0; i < pool->list.len; i++)
		if (pool->list.items[i]->uses & wanted)
			*ARRAY_PUSH(table->names) = pool->list.items[i];
	sort_by_text((void **)table->names.items, table->names.len);
	for (size_t i = 0; i < table->names.len; i++)
		table->names.items[i]->number = (uint32_t)i;
}

void
name_table_free(struct name_table *table)
{
	free(table->names.items);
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
