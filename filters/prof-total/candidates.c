#include "candidates.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

#include "codec/md5.h"
#include "io/file-status.h"
#include "io/output-directory.h"
#include "program/evidence.h"
#include "stream/name.h"
#include "stream/swept.h"

/*
 * Hashes the pieces of the bytes side by side, which is several times faster, and then their
 * hashes.
 */
static uint64_t
hash_content(struct span bytes)
{
	enum { PIECE = 16 << 10 };
	const size_t count = bytes.len / PIECE + 1;
	struct span *pieces = xcalloc(count, sizeof *pieces);
	uint64_t *ids = xcalloc(count, sizeof *ids), hash = 0;

	for (size_t i = 0; i < count; i++)
		pieces[i] = (struct span){bytes.ptr + i * PIECE, MIN(PIECE, bytes.len - i * PIECE)};
	md5_ids(pieces, count, ids);
	for (size_t i = 0; i < count; i++) {
		uint64_t state = hash ^ ids[i];

		hash = random_next(&state);
	}
	free(pieces);
	free(ids);
	return hash;
}

/* A file below the total's directory is named from there, so that the two can move together. */
static struct span
name_of_file(struct arena *arena, const char *path, struct span home)
{
	char *real = realpath(path, NULL);
	struct span name = span_of(real ? real : path), below = name;

	if (span_skip(&below, home) && span_skip(&below, SPAN("/")))
		name = below;
	if (span_ends(name, SPAN(".gz")))
		name.len -= strlen(".gz");
	name = arena_span(arena, name_spell(arena, name));
	free(real);
	return name;
}

/*
 * GCC's files are named by their paths in their tree, so prof-parse must be told where that starts.
 */
static const char *
path_for_parser(struct arena *arena, const struct input *input)
{
	if (!input->below || strstr(input->path, "/./"))
		return input->path;

	char *marked =
	    xformat("%.*s./%s", (int)(input->below - input->path), input->path, input->below);
	const char *path = arena_string(arena, span_of(marked));

	free(marked);
	return path;
}

static void
note_status(struct candidate *candidate, const struct stat *status, int64_t birth)
{
	uint64_t state = (uint64_t)status->st_ino;

	candidate->imprint.identity = file_identity(status);
	candidate->imprint.time = (uint64_t)nanoseconds(status->st_mtim);
	candidate->imprint.birth = birth ? (uint64_t)birth ^ random_next(&state) : 0;
	/* An archive may give all its files one time, in whole seconds. */
	candidate->is_copy = birth > nanoseconds(status->st_mtim) && status->st_mtim.tv_nsec;
}

/*
 * The first 16 bytes of a .gcda file tell its object. A directory that has one object at the same
 * place in two subdirectories is no tree, but holds trees.
 */
static bool
check_single_tree(struct map *objects, const struct input *input, struct span bytes,
		  struct error *error)
{
	const char *rest = input->below ? strchr(input->below, '/') : NULL;
	const size_t top = rest ? (size_t)(input->below - input->path) : 0;

	if (!rest || bytes.len < 16 || !span_ends(span_of(rest), SPAN(".gcda")))
		return true;

	const uint64_t id =
	    hash_span(hash_span(hash_span(0, (struct span){bytes.ptr, 16}), span_of(rest)),
		      (struct span){input->path, top});

	if (map_get_id(objects, id))
		return fail(error,
			    "%s: another subdirectory has runs of this object too; name the top of "
			    "each tree, as in %.*s*/",
			    input->path, (int)top, input->path);
	map_put_id(objects, id, objects);
	return true;
}

static bool
read_candidate(struct candidate *candidate, const struct input *input, struct source *source,
	       struct error *error)
{
	if (!source_open(source, input->path, error) || !source_slurp(source, error))
		return fail_at(error, "%s", input_name(input->path));
	candidate->imprint.content = hash_content(source->bytes);
	if (input->is_file) {
		note_status(candidate, &source->status, file_birth(input->path));
	} else if ((candidate->spool = tempfile_anonymous(error)) >= 0 &&
		   (errno = write_whole(candidate->spool, source->bytes))) {
		error_set_errno(error, temp_directory());
	}
	return !failed(error);
}

bool
candidates_gather(candidate_list *candidates, struct inputs *inputs, const char *total,
		  struct error *error)
{
	struct arena *arena = &inputs->arena;
	char *real = realpath(dirname(arena_string(arena, span_of(total))), NULL);
	const struct span home = span_of(real ? real : "");
	const struct span own_name = name_of_file(arena, total, home);
	struct source source = {0};
	struct map names = {0}, objects = {0};

	map_put_text(&names, arena_copy(arena, &own_name, sizeof own_name));
	for (size_t i = 0; i < inputs->files.len && !failed(error); i++) {
		const struct input *input = &inputs->files.items[i];
		const struct span name =
		    input->is_file ? name_of_file(arena, input->path, home) : SPAN("(pipe)");

		if (input_is_passed_over(input) || map_get_text(&names, name))
			continue;
		if (input->is_file)
			map_put_text(&names, arena_copy(arena, &name, sizeof name));

		struct candidate candidate = {
		    {.name = name}, path_for_parser(arena, input), input->weight, .spool = -1};

		if (read_candidate(&candidate, input, &source, error))
			check_single_tree(&objects, input, source.bytes, error);
		source_close(&source);
		*ARRAY_PUSH(*candidates) = candidate;
	}
	source_free(&source);
	map_free(&names);
	map_free(&objects);
	free(real);
	return !failed(error) &&
	       (candidates->len || fail(error, "%s: the inputs hold no profile to add", total));
}

static void
refuse_if_later(const struct stat *total, const char *path, struct error *error)
{
	struct stat status;

	if (stat(path, &status) == 0 && swept_has(&status) &&
	    nanoseconds(status.st_mtim) >= nanoseconds(total->st_mtim))
		error_set(error,
			  "%s: it came after the total and is unlike the other inputs, so it may "
			  "have been made from the total; "
			  "keep such files out of the inputs' directory",
			  path);
}

bool
candidates_check_for_outputs(const candidate_list *candidates, struct operands operands,
			     const struct stat *total, struct error *error)
{
	const char *lone = NULL;
	char *list = NULL;
	size_t sums = 0, lists = 0;

	for (size_t i = 0; i < candidates->len; i++) {
		const struct promise *promise = promise_of_name(candidates->items[i].path);

		if (promise && promise->type && !sums++ &&
		    candidates->items[i].state == CANDIDATE_NEW)
			lone = candidates->items[i].path;
	}
	for (size_t i = 0; i < operands.count; i++) {
		char *path = xformat("%s/" WRITTEN_LIST_PREFIX "gcda", operands.words[i]);

		if (access(path, F_OK) == 0 && !lists++)
			list = path;
		else
			free(path);
	}
	if (lone && sums == 1 && candidates->len > 1)
		refuse_if_later(total, lone, error);
	if (lists == 1)
		refuse_if_later(total, list, error);
	free(list);
	return !failed(error);
}

bool
candidates_check_unchanged(const candidate_list *candidates, struct error *error)
{
	for (size_t i = 0; i < candidates->len; i++) {
		const struct candidate *c = &candidates->items[i];
		struct stat now;

		if (c->state == CANDIDATE_NEW && c->spool < 0 &&
		    (stat(c->path, &now) != 0 || file_identity(&now) != c->imprint.identity))
			return fail(error, "%s: the file changed while it was being read", c->path);
	}
	return true;
}

void
candidates_free(candidate_list *candidates)
{
	for (size_t i = 0; i < candidates->len; i++)
		if (candidates->items[i].spool >= 0)
			close(candidates->items[i].spool);
	free(candidates->items);
}
