/*
 * If the hashed names fit in memory, they are collected and each real name is looked up among
 * them. Otherwise every use of a name becomes a small record, keyed by its MD5, and a second merge
 * brings the uses of each MD5 together. That merge spills as the first did.
 */
#include "profile/run-spellings.h"

#include "stream/name.h"

/* The fields of a use record. SPELLED is followed by the real name. */
#define HASHED_IN_KEY "x-key"
#define HASHED_IN_FIELD "x-field"
#define SPELLED "x-name:"

struct search {
	struct spellings *spellings;
	uint64_t memory;
	struct error *error;
	bool has_real_names;
	bool is_too_large; /* the hashed names did not all fit */

	struct summer uses;
	struct buf field_text;
};

static struct span
note_real_name(void *context, struct span name, enum name_role role)
{
	(void)role;
	((struct search *)context)->has_real_names |= !name_is_hashed(name);
	return name;
}

static void
want_if_room(void *context, struct record *record)
{
	struct search *search = context;

	if (!search->has_real_names)
		spellings_visit_names(record, NULL, note_real_name, search);
	if (search->is_too_large)
		return;
	spellings_want(search->spellings, record);
	/* Half, because the map's old and new slots are both there while it grows. */
	search->is_too_large = spellings_size(search->spellings) > search->memory / 2;
}

static void
learn_in_memory(void *context, struct record *record)
{
	spellings_learn(((struct search *)context)->spellings, record);
}

/*
 * Records one use of a name, keyed by its MD5. The record is a binary id because that is the only
 * kind whose key is plain hexadecimal, and so is never taken for a name.
 */
static struct span
add_use(void *context, struct span name, enum name_role role)
{
	struct search *search = context;
	struct buf *text = &search->field_text;
	char id[16];

	text->len = 0;
	if (name_is_hashed(name)) {
		buf_puts(text, role == NAME_IN_KEY ? HASHED_IN_KEY : HASHED_IN_FIELD);
	} else {
		buf_puts(text, SPELLED);
		buf_put(text, name);
	}

	struct record use =
	    fact_record(KIND_BINARY_ID, span_between(id, print_hex16(id, name_id(name))));

	use.fields = &(struct field){.tag = TAG_USER, .text = buf_view(text)};
	use.nfields = 1;
	if (!failed(search->error))
		search->uses.add(search->uses.context, &use, search->error);
	return name;
}

static void
add_uses(void *search, struct record *record)
{
	spellings_visit_names(record, NULL, add_use, search);
}

/* The fields are sorted, so both marks come before the names, and the least name comes first. */
static void
learn_from_uses(void *context, struct record *uses)
{
	struct spellings *spellings = ((struct search *)context)->spellings;
	bool in_key = false;

	for (uint32_t i = 0; i < uses->nfields && !spellings->found_for_key.len; i++) {
		struct span text = uses->fields[i].text;

		if (span_skip(&text, SPAN(SPELLED))) {
			if (i > 0)
				spellings_add(spellings, text, in_key);
			return;
		}
		in_key = in_key || span_is(text, HASHED_IN_KEY);
	}
}

static bool
learn_by_merging(struct search *search, const struct runs *runs)
{
	const bool ok = runs_scan(runs, (struct sink){add_uses, search}, search->error) &&
			search->uses.finish(search->uses.context,
					    (struct sink){learn_from_uses, search}, search->error);

	buf_free(&search->field_text);
	return ok;
}

bool
find_spellings_in_runs(struct spellings *spellings, const struct runs *runs, uint64_t memory,
		       struct summer uses, struct error *error)
{
	struct search search = {
	    .spellings = spellings, .memory = memory, .error = error, .uses = uses};

	if (!runs_scan(runs, (struct sink){want_if_room, &search}, error))
		return false;
	if (search.is_too_large || !search.has_real_names)
		spellings_free(spellings);
	if (!search.has_real_names)
		return true;
	if (search.is_too_large ? !learn_by_merging(&search, runs)
				: !runs_scan(runs, (struct sink){learn_in_memory, &search}, error))
		return false;
	return !spellings->found_for_key.len ||
	       fail(error,
		    "%.*s comes both by name and by MD5, which cannot be matched after a spill: "
		    "raise -S, or pass the inputs through prof-remap --md5",
		    SPAN_BRIEF(spellings->found_for_key));
}
