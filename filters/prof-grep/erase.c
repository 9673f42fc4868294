#include "erase.h"

#include "profile/profile.h"
#include "stream/path.h"

bool
matches_path(struct matcher *matcher, const struct record *record)
{
	struct span key = schema_of(record->type)->key == TEXT_PATH ? record->key : SPAN(".");
	struct step step;

	if (matches_name(matcher, record->name))
		return true;
	while (path_next(&key, &step))
		if (matches_name(matcher, step.name))
			return true;
	return false;
}

bool
matches_field(struct matcher *matcher, const struct field *field)
{
	return tag_schemas[field->tag].text == TEXT_NAME && matches_name(matcher, field->text);
}

static void
put_without_targets(struct output *out, struct matcher *matcher, struct record *record)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < record->nfields; i++)
		if (!matches_field(matcher, &record->fields[i]))
			record->fields[kept++] = record->fields[i];
	record->nfields = kept;
	write_record(out, record);
}

static void
put_fact(struct output *out, struct matcher *matcher, struct record *fact)
{
	const enum text_form form = schema_of(fact->type)->key;
	struct buf names = {0};

	for (struct span rest = fact->key; form == TEXT_NAMES && rest.len;) {
		struct span name = span_cut(&rest, ',');

		if (matches_name(matcher, name))
			continue;
		buf_puts(&names, names.len ? "," : "");
		buf_put(&names, name);
	}
	if (form == TEXT_NAMES)
		fact->key = names.len ? buf_view(&names) : SPAN("-");
	if (form != TEXT_NAME || !matches_name(matcher, fact->key))
		write_record(out, fact);
	buf_free(&names);
}

/* A frame of one function. Its label is its type, key and checksums. */
struct node {
	struct span label;
	struct record *record;
	bool goes;
};

struct place_in_tree {
	struct span key, checksums;
};

static struct place_in_tree
place_in_tree(const struct record *record)
{
	const struct field *cfg = record_field(record, TAG_CFG);

	return (struct place_in_tree){record->key, cfg ? cfg->text : SPAN("")};
}

static bool
go_to_parent(struct place_in_tree *place)
{
	size_t comma = span_find_last(place->checksums, ',');
	struct step step;

	place->checksums.len = comma == SPAN_ABSENT ? 0 : comma;
	return path_pop(&place->key, &step) && !step.mark;
}

static struct span
label_of(struct buf *label, struct type type, struct place_in_tree place)
{
	label->len = 0;
	buf_puts(label, type_name(type).text);
	buf_put(label, place.checksums);
	buf_putc(label, ' ');
	buf_put(label, place.key);
	return buf_view(label);
}

/* The nearest ancestor that has a line, or NULL. */
static struct node *
next_ancestor(const struct map *nodes, struct buf *label, struct type type,
	      struct place_in_tree *place)
{
	struct node *node = NULL;

	while (!node && go_to_parent(place))
		node = map_get_text(nodes, label_of(label, type, *place));
	return node;
}

/* A frame's total is in all its ancestors', so only the topmost that goes is subtracted. */
static void
subtract_from_ancestors(const struct map *nodes, struct buf *label, const struct record *gone)
{
	struct place_in_tree place = place_in_tree(gone);

	for (struct node *node;
	     (node = next_ancestor(nodes, label, gone->type, &place)) && !node->goes;)
		node->record->heat = saturating_sub(node->record->heat, gone->heat);
}

/* Takes the frames of one function. */
static void
put_tree(struct output *out, struct matcher *matcher, struct record **frames, size_t count)
{
	struct arena arena = {0};
	struct node *nodes = arena_array(&arena, count, sizeof *nodes);
	struct map index = {0};
	struct buf label = {0};
	bool any_goes = false;

	for (size_t i = 0; i < count; i++) {
		nodes[i] =
		    (struct node){.record = frames[i], .goes = matches_path(matcher, frames[i])};
		any_goes = any_goes || nodes[i].goes;
	}
	for (size_t i = 0; any_goes && i < count; i++) {
		nodes[i].label =
		    arena_span(&arena, label_of(&label, frames[i]->type, place_in_tree(frames[i])));
		map_put_text(&index, &nodes[i]);
	}
	for (size_t i = 0; i < count; i++)
		if (nodes[i].goes)
			subtract_from_ancestors(&index, &label, frames[i]);
	for (size_t i = 0; i < count; i++)
		if (!nodes[i].goes)
			put_without_targets(out, matcher, frames[i]);
	buf_free(&label);
	map_free(&index);
	arena_free(&arena);
}

void
erase_everywhere(struct filter *filter, struct matcher *matcher)
{
	struct profile samples; /* held, since a total may come before what must leave it */

	profile_init(&samples, SHAPES_ALL);
	for (struct record *record; (record = filter_next(filter));) {
		if (schema_of(record->type)->counts == COUNTS_NONE)
			put_fact(&filter->out, matcher, record);
		else if (record_has_samples(record) &&
			 !profile_add(&samples, record, &filter->error))
			reader_blame(&filter->in);
		else if (!record_has_samples(record) && !matches_path(matcher, record))
			put_without_targets(&filter->out, matcher, record);
	}
	if (!failed(&filter->error))
		profile_finish(&samples);
	for (size_t start = 0, end = 0; start < samples.records.len; start = end) {
		struct record **frames = samples.records.items;

		while (end < samples.records.len &&
		       span_equal(frames[end]->name, frames[start]->name))
			end++;
		put_tree(&filter->out, matcher, frames + start, end - start);
	}
	profile_free(&samples);
}
