/* Arranges a profile for the writers of indexed and text files; see contents.h. */
#include "formats/instr/contents.h"

#include "base/sort.h"
#include "formats/instr/flags.h"
#include "formats/instr/function.h"
#include "formats/instr/static-names.h"
#include "stream/name.h"

uint64_t
first_counter(const struct record *record)
{
	uint64_t pseudo = record_value(record, TAG_PSEUDO);

	return pseudo ? COUNTER_MAX + pseudo : record->counts[0];
}

struct site_walk
sites_of(const struct record *record, unsigned kind)
{
	struct site_walk walk = {.sites = (uint32_t)record_value(record, TAG_SITES + kind),
				 .next = record_field(record, TAG_ICALL + kind),
				 .tag = TAG_ICALL + kind};

	walk.end = walk.next ? record->fields + record->nfields : NULL;
	return walk;
}

bool
site_next(struct site_walk *walk)
{
	walk->values = walk->next;
	for (walk->count = 0; walk->next != walk->end && walk->next->tag == walk->tag &&
			      place_major(walk->next->place) == walk->next_site;
	     walk->next++)
		walk->count++;
	return walk->next_site++ < walk->sites;
}

static int
compare_functions(const void *left, const void *right)
{
	const struct named_record *a = left, *b = right;
	int order = span_compare(a->raw_name, b->raw_name);

	return order ? order : COMPARE(a->record->hash, b->record->hash);
}

static uint64_t
file_flags(const struct profile *profile)
{
	const struct record *format = profile_format(profile, FAMILY_INSTR);
	uint64_t flags = flags_of_type(profile_type(profile, FAMILY_INSTR));

	if (record_has_flag(format, WORD_NO_CS) && format->described.kind != KIND_CS)
		flags &= ~FLAG_CS;
	return record_has_flag(format, WORD_TEMPORAL) ? flags | FLAG_TEMPORAL : flags;
}

/* Warns of sites that list a size twice, and of those with too many values. */
static void
check_values(const struct record *record, struct recurring *repeats, struct recurring *overfull)
{
	for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
		for (struct site_walk site = sites_of(record, kind); site_next(&site);) {
			if (site.count > VALUES_PER_SITE)
				warn_recurring(
				    overfull, "%.*s: a site keeps the hottest %d of its %zu values",
				    SPAN_BRIEF(record->name), VALUES_PER_SITE, site.count);
			for (size_t i = 0; kind == VALUE_MEMOP && i < site.count; i++)
				if (place_minor(site.values[i].place))
					warn_recurring(repeats,
						       "%.*s: invalid profile created: "
						       "a site lists one size twice",
						       SPAN_BRIEF(record->name));
		}
	}
}

static void
append(struct contents *contents, struct named_record function)
{
	if (contents->functions.len) {
		const struct named_record *last =
		    &contents->functions.items[contents->functions.len - 1];
		const int order = span_compare(last->raw_name, function.raw_name);

		function.has_new_name = order != 0;
		contents->is_out_of_order |=
		    order ? order > 0 : last->record->hash > function.record->hash;
	}
	*ARRAY_PUSH(contents->functions) = function;
	contents->name_bytes += function.raw_name.len;
	contents->counters += function.record->ncounts;
	contents->fields += function.record->nfields;
}

/*
 * Sorts the functions into file order. This is seldom needed: the stream's order differs only for
 * escaped names, and in putting cs records before ir ones.
 */
static void
sort_functions(struct contents *contents)
{
	struct named_record *functions = contents->functions.items;

	sort_stable(functions, contents->functions.len, sizeof *functions, compare_functions);
	for (size_t i = 0; i < contents->functions.len; i++)
		functions[i].has_new_name =
		    i == 0 || !span_equal(functions[i - 1].raw_name, functions[i].raw_name);
}

static bool
add_function(struct contents *contents, const struct record *record, struct arena *arena,
	     struct error *error)
{
	struct buf scratch = {0};
	struct span raw = name_raw(&scratch, record->name);

	append(contents,
	       (struct named_record){scratch.data ? arena_span(arena, raw) : raw, record, true});
	buf_free(&scratch);
	toolchain_add_function(&contents->toolchain, record);
	if (record->nfields)
		*ARRAY_PUSH(contents->with_fields) = record;
	for (uint32_t i = 0; i < record->nfields; i++)
		contents->has_tag[record->fields[i].tag] = true;
	if (contents_have(contents, TAG_DIVERGENT))
		contents->has_tag[TAG_UNIFORMITY] = true;
	if (name_is_hashed(record->name))
		return fail(error, "%.*s: a file needs the function's name; see prof-remap --names",
			    SPAN_BRIEF(record->name));
	return record->ncounts ||
	       fail(error, "%.*s: a file needs at least one counter", SPAN_BRIEF(record->name));
}

static bool
gather(struct contents *contents, struct profile *profile, const struct write_options *options,
       struct error *error)
{
	*contents = (struct contents){.profile = profile,
				      .flags = file_flags(profile),
				      .reservoir = sample_traces(profile, options)};
	if (contents->reservoir.seen)
		contents->flags |= FLAG_TEMPORAL;
	toolchain_read_formats(&contents->toolchain, profile);
	ARRAY_RESERVE(contents->functions, profile->records.len);
	for (size_t i = 0; i < profile->records.len && !failed(error); i++) {
		const struct record *record = profile->records.items[i];

		profile_look_ahead(profile, i);
		if (record_has_counters(record))
			add_function(contents, record, &profile->arena, error);
		else if (record->type.kind == KIND_BINARY_ID)
			contents->has_binary_ids = true;
		else if (record->type.kind == KIND_VTABLE && !options->instr.no_vtable_names)
			contents->has_vtable_names = true;
	}
	return !failed(error);
}

/* Starts again with a copy of the profile whose static functions have this separator. */
static bool
gather_respelled(struct contents *contents, char separator, const struct write_options *options,
		 struct error *error)
{
	struct profile *copy = xmalloc(sizeof *copy);

	if (respell_static_names(copy, contents->profile, separator, error)) {
		contents_free(contents);
		gather(contents, copy, options, error);
	}
	contents->profile = copy;
	contents->owns_profile = true;
	return !failed(error);
}

static void
warn_of_values(const struct contents *contents)
{
	struct recurring repeats = {.what = "repeated sizes"}, overfull = {.what = "crowded sites"};

	for (size_t i = 0; i < contents->with_fields.len; i++)
		check_values(contents->with_fields.items[i], &repeats, &overfull);
	recurring_finish(&repeats);
	recurring_finish(&overfull);
}

bool
contents_gather(struct contents *contents, struct profile *profile,
		const struct write_options *options, enum file_form form, struct error *error)
{
	if (!gather(contents, profile, options, error))
		return false;

	const char separator = choose_separator(&contents->toolchain, options, form);

	if (separator && !gather_respelled(contents, separator, options, error))
		return false;
	warn_of_values(contents);
	if (contents->is_out_of_order)
		sort_functions(contents);
	return true;
}

void
contents_free(struct contents *contents)
{
	free(contents->functions.items);
	free(contents->with_fields.items);
	free(contents->reservoir.traces.items);
	if (contents->owns_profile) {
		profile_free(contents->profile);
		free(contents->profile);
	}
}
