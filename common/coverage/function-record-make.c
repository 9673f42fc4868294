/* Spells a function as a record; see function-record.h. */
#include "coverage/function-record.h"
#include "stream/name.h"

/* The longest item, bar a decision's conditions: a file ID, a range, a number and their marks. */
enum { ITEM_MAX = 6 * (10 + 2) };

/* One of the three lists of a map field, while it is being written. */
struct item_list {
	struct buf *text;
	uint32_t file;
	bool has_items;
};

/* Writes the start of an item. Returns its end, with room for one more number and its marks. */
static char *
start_item(struct item_list *list, uint32_t file, char letter, struct cov_range range)
{
	char *to = buf_reserve(list->text, ITEM_MAX);

	if (list->has_items)
		*to++ = ',';
	list->has_items = true;
	if (file != list->file) {
		*to++ = MAP_FILE;
		to = print_decimal(to, list->file = file);
		*to++ = ',';
	}
	if (letter)
		*to++ = letter;
	to = print_decimal(to, range.line);
	*to++ = '.';
	to = print_decimal(to, range.column);
	*to++ = '-';
	to = print_decimal(to, range.end_line);
	*to++ = '.';
	return print_decimal(to, range.end_column);
}

static void
put_regions(struct function_record_maker *maker, const struct cov_function *function)
{
	static const char letters[] = {
	    [COV_EXPANSION] = MAP_EXPANSION, [COV_SKIPPED] = MAP_SKIPPED, [COV_GAP] = MAP_GAP};
	struct item_list list = {.text = &maker->map};

	for (uint32_t i = 0; i < function->nregions; i++) {
		const struct cov_region *region = &function->regions[i];
		char *to = start_item(&list, region->file, letters[region->kind], region->range);

		if (region->kind == COV_EXPANSION) {
			*to++ = ':';
			to = print_decimal(to, region->expanded_file);
		}
		buf_commit(list.text, to);
		*ARRAY_PUSH(maker->counts) = region->count;
	}
}

static void
put_branches(struct function_record_maker *maker, const struct cov_function *function)
{
	struct item_list list = {.text = &maker->map};

	for (uint32_t i = 0; i < function->nbranches; i++) {
		const struct cov_branch *branch = &function->branches[i];
		char *to = start_item(&list, branch->file,
				      branch->kind == COV_BRANCH ? MAP_BRANCH : MAP_CONDITION,
				      branch->range);

		if (branch->true_is_folded)
			*to++ = COV_TRUE;
		if (branch->false_is_folded)
			*to++ = COV_FALSE;
		buf_commit(list.text, to);
		*ARRAY_PUSH(maker->counts) = branch->true_count;
		*ARRAY_PUSH(maker->counts) = branch->false_count;
	}
}

static void
put_decisions(struct function_record_maker *maker, const struct cov_function *function)
{
	struct item_list list = {.text = &maker->map};

	for (uint32_t i = 0; i < function->ndecisions; i++) {
		const struct cov_decision *decision = &function->decisions[i];

		buf_commit(list.text,
			   start_item(&list, decision->file, MAP_DECISION, decision->range));
		for (uint32_t c = 0; c < decision->nconditions; c++) {
			buf_putc(list.text, ':');
			buf_decimal(list.text, decision->conditions[c]);
		}
	}
}

static void
put_vectors(struct function_record_maker *maker, const struct cov_decision *decision,
	    uint32_t number)
{
	for (uint32_t i = 0; i < decision->nvectors; i++) {
		const struct cov_vector *vector = &decision->vectors[i];
		const size_t size = (size_t)decision->nconditions + 2;
		char *text = memcpy(arena_alloc(&maker->arena, size), vector->values, size - 2);

		text[size - 2] = '=';
		text[size - 1] = vector->result ? COV_TRUE : COV_FALSE;
		*ARRAY_PUSH(maker->fields) = (struct field){.tag = TAG_VECTOR,
							    .place = place_of(number, vector->rank),
							    .text = {text, size}};
	}
}

struct record *
function_record_make(struct function_record_maker *maker, const struct cov_function *function)
{
	arena_reset(&maker->arena);
	maker->counts.len = maker->fields.len = maker->files.len = maker->map.len = 0;
	for (uint32_t i = 0; i < function->nfiles; i++) {
		if (i)
			buf_putc(&maker->files, ',');
		name_encode(&maker->files, function->files[i]->path);
	}
	put_regions(maker, function);
	if (function->nbranches) {
		buf_putc(&maker->map, ';');
		put_branches(maker, function);
	}
	if (function->ndecisions) {
		buf_putc(&maker->map, ';');
		put_decisions(maker, function);
	}
	*ARRAY_PUSH(maker->fields) =
	    (struct field){.tag = TAG_FILES, .text = buf_view(&maker->files)};
	*ARRAY_PUSH(maker->fields) = (struct field){.tag = TAG_MAP, .text = buf_view(&maker->map)};
	for (uint32_t i = 0; i < function->ndecisions; i++)
		put_vectors(maker, &function->decisions[i], i);
	maker->record = (struct record){
	    .name = name_spell(&maker->arena, function->name),
	    .type = {KIND_FUNCTION, function->is_single_byte ? SUFFIX_BYTE : 0},
	    .hash = function->hash,
	    .counts = maker->counts.items,
	    .ncounts = (uint32_t)maker->counts.len,
	    .fields = maker->fields.items,
	    .nfields = (uint32_t)maker->fields.len,
	};
	return &maker->record;
}

void
function_record_maker_free(struct function_record_maker *maker)
{
	free(maker->counts.items);
	free(maker->fields.items);
	buf_free(&maker->files);
	buf_free(&maker->map);
	arena_free(&maker->arena);
}
