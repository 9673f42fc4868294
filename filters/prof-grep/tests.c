#include "tests.h"

#include "base/sort.h"
#include "stream/name.h"

bool
test_list_add(struct test_list *tests, const struct record *record, struct error *error)
{
	if (record_heat(record) && !record_field(record, TAG_BY))
		return fail(error, "this coverage does not say which tests ran; make it with "
				   "prof-cov --by-input");
	tests->has_lines = true;
	for (uint32_t i = 0; i < record->nfields; i++) {
		const struct field *field = &record->fields[i];

		if (field->tag != TAG_BY || !field->value ||
		    map_get_text(&tests->by_name, field->text))
			continue;

		const struct span name = arena_span(&tests->arena, field->text);

		map_put_text(&tests->by_name, *ARRAY_PUSH(tests->names) =
						  arena_copy(&tests->arena, &name, sizeof name));
	}
	return true;
}

void
test_list_write(struct test_list *tests, struct output *out)
{
	sort_by_text(tests->names.items, tests->names.len);
	for (size_t i = 0; i < tests->names.len; i++) {
		name_decode(&out->buf, *(const struct span *)tests->names.items[i]);
		buf_putc(&out->buf, '\n');
	}
}

void
test_list_free(struct test_list *tests)
{
	free(tests->names.items);
	map_free(&tests->by_name);
	arena_free(&tests->arena);
}
