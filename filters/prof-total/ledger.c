#include "ledger.h"

#include <fnmatch.h>
#include <inttypes.h>

/* The inputs that one command added together. */
struct batch {
	size_t absent; /* how many of them are not among the candidates */
};

struct entry {
	struct batch *batch;
	uint64_t identity;
	bool is_present;
};

static uint64_t
key_with_name(const struct imprint *imprint, uint64_t number)
{
	return hash_span(number, imprint->name);
}

static bool
cut_hash(struct span *hashes, uint64_t *value)
{
	struct span hash = span_cut(hashes, ',');

	return span_skip(&hash, SPAN("h")) && parse_hex(hash, value);
}

static bool
add_entry(struct ledger *ledger, struct span name, struct span hashes, struct error *error)
{
	struct imprint held = {.name = name};
	uint64_t batch;

	if (!cut_hash(&hashes, &held.content) || !cut_hash(&hashes, &held.identity) ||
	    !cut_hash(&hashes, &held.time) || !cut_hash(&hashes, &held.birth) ||
	    !cut_hash(&hashes, &batch))
		return fail(error, "expected five hashes in a held field");

	struct entry *entry = arena_array(&ledger->arena, 1, sizeof *entry);
	struct map_probe probe = map_probe(&ledger->by_name, key_with_name(&held, held.content));

	for (const struct entry *other; (other = map_next(&ledger->by_name, &probe));)
		if (other->identity == held.identity)
			return fail(
			    error,
			    "an input is a total that holds %.*s, which would so be counted twice",
			    SPAN_BRIEF(name));
	*entry = (struct entry){map_get_id(&ledger->batches, batch), .identity = held.identity};
	if (!entry->batch) {
		entry->batch = arena_array(&ledger->arena, 1, sizeof *entry->batch);
		map_put_id(&ledger->batches, batch, entry->batch);
	}
	entry->batch->absent++;
	map_insert(&ledger->by_name, probe.hash, entry);
	if (held.identity) {
		map_insert(&ledger->by_identity, hash_pair(held.content, held.identity), entry);
		map_insert(&ledger->by_time, hash_pair(held.content, held.time), entry);
	}
	if (held.birth)
		map_set_id(&ledger->by_birth, held.birth, entry);
	return true;
}

bool
ledger_read(struct ledger *ledger, struct reader *stream, bool *has_functions)
{
	*has_functions = false;
	for (const struct record *record; (record = reader_next_unspelled(stream));) {
		*has_functions |= schema_of(record->type)->counts != COUNTS_NONE;
		for (uint32_t i = 0; record->type.kind == KIND_INPUT && i < record->nfields; i++)
			if (record->fields[i].tag == TAG_HELD &&
			    !add_entry(ledger, record->key, record->fields[i].text, stream->error))
				return reader_blame(stream);
	}
	return !failed(stream->error);
}

static void
note_present(struct entry *entry)
{
	entry->batch->absent -= !entry->is_present;
	entry->is_present = true;
}

/* Several files may share a key, as hard links do, so each entry stands for only one of them. */
static void
find_same_file(const struct map *entries, uint64_t key, struct candidate *candidate)
{
	struct map_probe probe = map_probe(entries, hash_pair(candidate->imprint.content, key));

	for (struct entry *entry;
	     candidate->state == CANDIDATE_NEW && (entry = map_next(entries, &probe));) {
		if (!entry->is_present) {
			note_present(entry);
			candidate->state = CANDIDATE_HELD;
		}
	}
}

static struct map_probe
probe_namesakes(const struct ledger *ledger, const struct candidate *candidate)
{
	return map_probe(&ledger->by_name,
			 key_with_name(&candidate->imprint, candidate->imprint.content));
}

static void
find_namesakes(struct ledger *ledger, struct candidate *candidate)
{
	struct map_probe probe = probe_namesakes(ledger, candidate);

	for (struct entry *entry; (entry = map_next(&ledger->by_name, &probe));) {
		note_present(entry);
		candidate->state = CANDIDATE_REWRITTEN;
	}
}

static bool
came_with_whole_batch(const struct ledger *ledger, const struct candidate *candidate)
{
	struct map_probe probe = probe_namesakes(ledger, candidate);

	for (const struct entry *entry; (entry = map_next(&ledger->by_name, &probe));)
		if (entry->batch->absent == 0)
			return true;
	return false;
}

/* GCC's runtime adds to the file that it finds, and so does LLVM's if the name came from %m. */
static bool
has_grown_in_place(const struct ledger *ledger, const struct candidate *candidate)
{
	const struct imprint *imprint = &candidate->imprint;
	const char *slash = strrchr(candidate->path, '/');

	return map_get_id(&ledger->by_birth, imprint->birth) &&
	       (span_ends(imprint->name, SPAN(".gcda")) ||
		fnmatch("*[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]_[0-9]*",
			slash ? slash + 1 : candidate->path, 0) == 0);
}

bool
ledger_judge(struct ledger *ledger, struct candidate *candidates, size_t count, struct error *error)
{
	struct candidate *const end = candidates + count;
	bool has_new = false;

	for (struct candidate *c = candidates; c < end; c++)
		find_same_file(&ledger->by_identity, c->imprint.identity, c);
	for (struct candidate *c = candidates; c < end; c++) {
		if (c->is_copy)
			find_same_file(&ledger->by_time, c->imprint.time, c);
		if (c->state == CANDIDATE_NEW)
			find_namesakes(ledger, c);
		if (c->state == CANDIDATE_NEW && has_grown_in_place(ledger, c))
			return fail(error,
				    "%s: the total holds this file, and the program has since "
				    "added a run to it; "
				    "remove the inputs after each night, or give each night its "
				    "own directory",
				    c->path);
		has_new = has_new || c->state == CANDIDATE_NEW;
	}
	/*
	 * A file that was written again with the same bytes is a copy, as after a download, or a
	 * new run that did just what the last one did. It is a new run if others of its batch have
	 * changed or gone, and new files have come.
	 */
	for (struct candidate *c = candidates; c < end; c++)
		if (c->state == CANDIDATE_REWRITTEN)
			c->state = has_new && !came_with_whole_batch(ledger, c) ? CANDIDATE_NEW
										: CANDIDATE_HELD;
	return true;
}

void
ledger_write_new(const struct candidate *candidates, size_t count, struct output *out)
{
	uint64_t batch = 0;

	for (const struct candidate *c = candidates; c < candidates + count; c++) {
		uint64_t state = batch ^ c->imprint.content ^ c->imprint.identity;

		batch = random_next(&state);
	}
	for (const struct candidate *c = candidates; c < candidates + count; c++) {
		if (c->state != CANDIDATE_NEW)
			continue;

		const uint64_t hashes[] = {c->imprint.content, c->imprint.identity, c->imprint.time,
					   c->imprint.birth, batch};

		buf_printf(&out->buf, "-\tinput\t%.*s\theld:", (int)c->imprint.name.len,
			   c->imprint.name.ptr);
		for (size_t i = 0; i < COUNT_OF(hashes); i++)
			buf_printf(&out->buf, "h%016" PRIx64 "%c", hashes[i],
				   i + 1 < COUNT_OF(hashes) ? ',' : '\n');
		output_drain(out);
	}
}

void
ledger_free(struct ledger *ledger)
{
	map_free(&ledger->by_identity);
	map_free(&ledger->by_name);
	map_free(&ledger->by_time);
	map_free(&ledger->by_birth);
	map_free(&ledger->batches);
	arena_free(&ledger->arena);
}
