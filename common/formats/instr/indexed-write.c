/* Writes an indexed profile. indexed.h describes the file. */
#include "formats/instr/indexed.h"

#include "base/cpu.h"
#include "base/sort.h"
#include "codec/md5.h"
#include "formats/heap/indexed.h"
#include "formats/instr/contents.h"
#include "formats/instr/function.h"
#include "formats/instr/indexed-version.h"
#include "formats/shared/disk-table.h"
#include "formats/shared/name-block.h"
#include "profile/summary.h"
#include "stream/name.h"

/* Where the header holds the offsets of the parts. */
enum { OFFSETS_AT = 32 };

/* Writing takes about as long as encoding, so more threads would only wait for their turn. */
enum { MOST_ENCODERS = 3 };

struct indexed_writer {
	const struct write_options *options;
	struct contents contents;
	unsigned version;
	struct summary summaries[2]; /* the plain summary, then the context-sensitive one */
	size_t names;		     /* how many distinct names there are */
	size_t
	    *name_starts; /* the index of each one's first function, and then the end of the last */
	uint64_t *ids;	  /* the MD5 of each */
	struct output *out;
	struct buf *file; /* the buffer of out */
};

static void
put_summary(struct buf *file, const struct summary *summary)
{
	struct summary_entry entries[STANDARD_CUTOFFS];

	summary_entries(summary, standard_cutoffs, STANDARD_CUTOFFS, entries);

	const uint64_t fields[SUMMARY_FIELDS] = {
	    [SUMMARY_FUNCTIONS] = summary->functions,
	    [SUMMARY_COUNTS] = summary->counts,
	    [SUMMARY_MAX_FUNCTION] = summary->max_function_count,
	    [SUMMARY_MAX] = summary->max_count,
	    [SUMMARY_MAX_INTERNAL] = summary->max_internal_count,
	    [SUMMARY_TOTAL] = summary->total,
	};

	buf_le64(file, SUMMARY_FIELDS);
	buf_le64(file, STANDARD_CUTOFFS);
	for (size_t i = 0; i < SUMMARY_FIELDS; i++)
		buf_le64(file, fields[i]);
	for (size_t i = 0; i < STANDARD_CUTOFFS; i++) {
		buf_le64(file, entries[i].cutoff);
		buf_le64(file, entries[i].min_count);
		buf_le64(file, entries[i].counts);
	}
}

static void
put_values_of_kind(struct buf *file, const struct record *record, unsigned kind)
{
	struct site_walk site = sites_of(record, kind);

	buf_le32(file, kind);
	buf_le32(file, site.sites);
	while (site_next(&site))
		buf_putc(file, (char)MIN(site.count, VALUES_PER_SITE));
	buf_fill(file, 0, padding8(site.sites));
	for (site = sites_of(record, kind); site_next(&site);) {
		for (size_t i = 0; i < MIN(site.count, VALUES_PER_SITE); i++) {
			const struct field *value = &site.values[i];

			buf_le64(file, kind == VALUE_MEMOP ? value->size : name_id(value->text));
			buf_le64(file, value->value);
		}
	}
}

static void
put_values(struct buf *file, const struct record *record, unsigned version)
{
	const unsigned known = version >= INDEXED_VTABLES ? VALUE_KINDS : VALUE_VTABLE;
	const size_t start = file->len;
	uint32_t kinds = 0;

	buf_extend(file, 8);
	for (unsigned kind = 0; record->nfields && kind < known; kind++) {
		if (record_value(record, TAG_SITES + kind)) {
			put_values_of_kind(file, record, kind);
			kinds++;
		}
	}
	store_le32(file->data + start, (uint32_t)(file->len - start));
	store_le32(file->data + start + 4, kinds);
}

static void
put_bitmap(struct buf *file, const struct field *bitmap, unsigned version)
{
	struct span digits = bitmap ? bitmap->text : SPAN("");

	buf_le64(file, digits.len / 2);
	if (version < INDEXED_UNIFORMITY) {
		for (size_t i = 0; i < digits.len; i += 2)
			buf_le64(file,
				 hex_digit(digits.ptr[i]) << 4 | hex_digit(digits.ptr[i + 1]));
	} else if (digits.len) {
		buf_unhex(file, digits);
		buf_fill(file, 0, padding8(digits.len / 2));
	}
}

/*
 * Writes a bit for each counter, clear if it is divergent. The spare bits of the last byte are set.
 */
static void
put_uniformity(struct buf *file, const struct record *record)
{
	const size_t size =
	    record_field(record, TAG_UNIFORMITY) || record_field(record, TAG_DIVERGENT)
		? (record->ncounts + (size_t)7) / 8
		: 0;

	buf_le64(file, size);
	if (size == 0)
		return;

	uint8_t *bits = memset(buf_extend(file, size), 0xff, size);

	for (uint32_t i = 0; i < record->nfields; i++) {
		const uint32_t counter = place_major(record->fields[i].place);

		if (record->fields[i].tag == TAG_DIVERGENT && counter < record->ncounts)
			bits[counter / 8] &= (uint8_t) ~(1U << counter % 8);
	}
	buf_fill(file, 0, padding8(size));
}

static void
put_function(struct buf *file, const struct record *record, unsigned version)
{
	char *to = buf_extend(file, (record->ncounts + (size_t)2) * 8);

	store_le64(to, record->hash);
	store_le64(to + 8, record->ncounts);
	store_le64(to + 16, first_counter(record));
	for (size_t i = 1, n = record->ncounts; i < n; i++)
		store_le64(to + 16 + i * 8, record->counts[i]);
	if (version >= INDEXED_BITMAPS)
		put_bitmap(file, record_field(record, TAG_BITMAP), version);
	if (version >= INDEXED_UNIFORMITY)
		put_uniformity(file, record);
	put_values(file, record, version);
}

/* Writes one item of the hash table: a name and all its functions. Returns the name's length. */
static size_t
put_item(void *context, size_t item, struct buf *file)
{
	const struct indexed_writer *w = context;
	const struct named_record *functions = w->contents.functions.items;
	const size_t *start = &w->name_starts[item];

	buf_put(file, functions[start[0]].raw_name);
	for (size_t i = start[0]; i < start[1]; i++)
		put_function(file, functions[i].record, w->version);
	return functions[start[0]].raw_name.len;
}

static void
prefetch_items(void *context, size_t soon, size_t later)
{
	const struct indexed_writer *w = context;
	const size_t *starts = w->name_starts;

	PREFETCH(&w->contents.functions.items[starts[later]]);
	prefetch_record(w->contents.functions.items[starts[soon]].record);
}

static uint64_t
offset_in_file(const struct indexed_writer *w)
{
	return w->out->sent + w->file->len;
}

/* Starts a section with room for its size, which end_sized fills in later. */
static size_t
begin_sized(struct buf *file)
{
	buf_extend(file, 8);
	return file->len - 8;
}

static void
end_sized(struct buf *file, size_t start)
{
	store_le64(file->data + start, file->len - start - 8);
	buf_fill(file, 0, padding8(file->len - start));
}

static void
put_binary_ids(struct indexed_writer *w)
{
	const size_t start = begin_sized(w->file);

	for (size_t i = 0; i < w->contents.profile->facts_end; i++) {
		const struct record *record = w->contents.profile->records.items[i];

		if (record->type.kind != KIND_BINARY_ID)
			continue;
		buf_le64(w->file, record->key.len / 2);
		buf_unhex(w->file, record->key);
		buf_fill(w->file, 0, padding8(record->key.len / 2));
	}
	end_sized(w->file, start);
}

/*
 * Joins the names of all vtables, from vtable records and from values, sorted and without repeats.
 */
static void
join_vtable_names(const struct profile *profile, bool has_values, struct buf *joined,
		  struct error *error)
{
	ARRAY(void *) names = {0};

	for (size_t i = 0; i < (has_values ? profile->records.len : profile->facts_end); i++) {
		struct record *record = profile->records.items[i];

		if (record->type.kind == KIND_VTABLE)
			*ARRAY_PUSH(names) = &record->key;
		for (uint32_t f = 0; f < record->nfields; f++)
			if (record->fields[f].tag == TAG_VTABLE)
				*ARRAY_PUSH(names) = &record->fields[f].text;
	}
	sort_by_text(names.items, names.len);
	for (size_t i = 0; i < names.len; i++) {
		const struct span *name = names.items[i];

		if (name_is_hashed(*name) ||
		    (i > 0 && span_equal(*name, *(struct span *)names.items[i - 1])))
			continue;
		if (span_is(*name, "%") || span_find(*name, SPAN("%01")) != SPAN_ABSENT)
			error_set(error, "%.*s: a vtable's name cannot be empty or hold the byte 1",
				  SPAN_BRIEF(*name));
		if (joined->len)
			buf_putc(joined, NAME_SEPARATOR);
		name_decode(joined, *name);
	}
	free(names.items);
}

static void
put_vtable_names(struct indexed_writer *w, struct error *error)
{
	const size_t start = begin_sized(w->file);
	struct buf joined = {0};

	if (!w->options->instr.no_vtable_names)
		join_vtable_names(w->contents.profile, contents_have(&w->contents, TAG_VTABLE),
				  &joined, error);
	if (joined.len)
		put_name_block(w->file, buf_view(&joined));
	buf_free(&joined);
	end_sized(w->file, start);
}

static void
put_traces(struct indexed_writer *w)
{
	const struct reservoir *reservoir = &w->contents.reservoir;

	buf_le64(w->file, reservoir->traces.len);
	buf_le64(w->file, reservoir->seen);
	for (size_t i = 0; i < reservoir->traces.len; i++) {
		const struct trace *trace = &reservoir->traces.items[i];

		buf_le64(w->file, trace->weight);
		buf_le64(w->file, trace->length);
		for (struct span rest = trace->names; rest.len;)
			buf_le64(w->file, name_id(span_cut(&rest, ',')));
	}
}

static void
summarize(struct indexed_writer *w)
{
	const struct named_record *functions = w->contents.functions.items;
	const size_t count = w->contents.functions.len;

	for (size_t i = 0; i < count; i++) {
		const struct record *record = functions[i].record;

		prefetch_record(functions[MIN(i + LOOK_AHEAD, count - 1)].record);
		summary_add_counters(&w->summaries[is_in_cs_summary(record->hash)], record);
	}
}

static void
hash_names(struct indexed_writer *w)
{
	const struct named_record *functions = w->contents.functions.items;
	const size_t count = w->contents.functions.len;
	struct span batch[1024];
	size_t hashed = 0;

	w->name_starts = xmalloc_array(count + 1, sizeof *w->name_starts);
	w->ids = xmalloc_array(count, sizeof *w->ids);
	for (size_t i = 0; i < count; i++) {
		if (functions[i].has_new_name) {
			batch[w->names - hashed] = functions[i].raw_name;
			w->name_starts[w->names++] = i;
		}
		if (w->names - hashed == COUNT_OF(batch) || i + 1 == count) {
			md5_ids(batch, w->names - hashed, w->ids + hashed);
			hashed = w->names;
		}
	}
	w->name_starts[w->names] = count;
}

/* The summaries precede the functions in the file, and the MD5s of the names decide their order. */
static void
survey_functions(void *writer, unsigned task)
{
	(task ? summarize : hash_names)(writer);
}

/*
 * Writes the summaries and the functions. The output is sent as it grows if the header can be
 * patched afterwards. Otherwise, as for a pipe, the whole file stays in the buffer. It also stays
 * if there is heap data, whose writer takes positions in the buffer for file offsets.
 */
static bool
put_functions(struct indexed_writer *w, uint64_t flags, uint64_t *index_offset, struct error *error)
{
	const struct contents *c = &w->contents;
	const bool drains = output_can_patch(w->out) && !(flags & FLAG_HEAP);

	run_on_threads(2, survey_functions, w);

	const struct disk_items items = {w->ids,
					 w->names,
					 put_item,
					 w,
					 prefetch_items,
					 drains ? w->out : NULL,
					 MIN(thread_limit(), MOST_ENCODERS)};

	put_summary(w->file, &w->summaries[0]);
	if (flags & FLAG_CS)
		put_summary(w->file, &w->summaries[1]);
	if (!drains)
		buf_reserve(w->file, c->name_bytes + c->functions.len * 88 + c->counters * 8 +
					 c->fields * 24);
	return disk_table_write(w->file, &items, index_offset, error);
}

static bool
put_file(struct indexed_writer *w, struct error *error)
{
	uint64_t flags = w->contents.flags, offsets[PARTS] = {0};

	if (w->version < INDEXED_TRACES)
		flags &= ~FLAG_TEMPORAL;
	if (w->version >= INDEXED_HEAP && profile_has(w->contents.profile, FAMILY_HEAP))
		flags |= FLAG_HEAP;

	buf_put(w->file, SPAN(INDEXED_MAGIC));
	buf_le64(w->file, flags | w->version);
	buf_fill(w->file, 0, (size_t)8 * (2 + indexed_parts(w->version)));
	if (!put_functions(w, flags, &offsets[PART_INDEX], error))
		return false;
	if (flags & FLAG_HEAP) {
		offsets[PART_HEAP] = offset_in_file(w);
		if (!heap_write_section(w->contents.profile, w->options, w->version, w->file,
					error))
			return false;
	}
	if (w->version >= INDEXED_BINARY_IDS) {
		offsets[PART_BINARY_IDS] = offset_in_file(w);
		put_binary_ids(w);
	}
	if (w->version >= INDEXED_VTABLES) {
		offsets[PART_VTABLES] = offset_in_file(w);
		put_vtable_names(w, error);
	}
	if (flags & FLAG_TEMPORAL) {
		offsets[PART_TRACES] = offset_in_file(w);
		put_traces(w);
	}
	for (size_t part = 0; part < PARTS; part++)
		store_le64(&offsets[part], offsets[part]);
	output_patch(w->out, OFFSETS_AT,
		     (struct span){(const char *)offsets, (size_t)8 * indexed_parts(w->version)});
	return !failed(error);
}

bool
indexed_write(struct profile *profile, const struct write_options *options, struct output *out,
	      struct error *error)
{
	struct indexed_writer w = {.options = options, .out = out, .file = &out->buf};
	bool ok = contents_gather(&w.contents, profile, options, FORM_INDEXED, error) &&
		  choose_indexed_version(&w.contents, options, &w.version, error) &&
		  put_file(&w, error);

	contents_free(&w.contents);
	summary_free(&w.summaries[0]);
	summary_free(&w.summaries[1]);
	free(w.name_starts);
	free(w.ids);
	return ok;
}
