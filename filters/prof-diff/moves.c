/* Pairs gone static functions with new ones of the same symbol, and writes prof-remap rules. */
#include "moves.h"

#include "formats/instr/static-names.h"
#include "stream/name.h"

#define UNIQUE SPAN(".__uniq.")

enum { MAX_COMPONENTS = 8 }; /* how much of the end of two paths is compared */

struct static_name {
	struct span file;   /* with its separator; empty if the name has none */
	struct span symbol; /* without a unique suffix */
	bool is_unique;	    /* it had one */
};

static struct static_name
split_name(struct span name)
{
	const char *separator = static_name_separator(name);

	/* What rustc puts before the semicolon need not look like a file's name. */
	if (!separator)
		separator = memchr(name.ptr, ';', name.len);

	const struct span file = span_between(name.ptr, separator ? separator + 1 : name.ptr);
	const struct span rest = span_after(name, file.len);
	const size_t suffix = span_find(rest, UNIQUE);

	return (struct static_name){file, {rest.ptr, MIN(rest.len, suffix)}, suffix != SPAN_ABSENT};
}

/* Returns the last count components of a path. */
static struct span
path_end(struct span path, unsigned count)
{
	size_t start = path.len;

	for (; start > 0; start--)
		if ((path.ptr[start - 1] == '/' || path.ptr[start - 1] == '\\') && --count == 0)
			break;
	return span_after(path, start);
}

/* The unpaired functions that have one key: how many are gone and new, and one of each. */
struct group {
	struct span key;
	size_t count[SIDES];
	struct change *member[SIDES];
};

/* What became of the static functions of one file of A. */
struct file {
	struct span name;
	struct span destination; /* where its first moved function went */
	bool is_split;		 /* some function is still there in B, or went elsewhere */
	bool has_rule;
};

struct finder {
	struct changes *changes;
	struct map files;
	struct arena arena;
};

static struct file *
file_of(struct map *files, struct arena *arena, struct span name)
{
	struct file *file = map_get_text(files, name);

	if (!file) {
		file = arena_copy(arena, &(struct file){.name = name}, sizeof *file);
		map_put_text(files, file);
	}
	return file;
}

/* Notes where the functions of each file are in B. */
static void
survey_files(struct map *files, struct arena *arena, const struct changes *changes)
{
	for (size_t i = 0; i < changes->functions.len; i++) {
		const struct change *change = &changes->functions.items[i];
		const struct static_name name = split_name(change->label->name);
		struct file *file = file_of(files, arena, name.file);

		file->is_split |= change->is_in[AFTER];
		if (!change->moved_to)
			continue;

		const struct span destination = split_name(change->moved_to->label->name).file;

		if (!file->destination.len)
			file->destination = destination;
		file->is_split |= !span_equal(file->destination, destination);
	}
}

/* What two functions must share, besides their symbol, to be paired. */
enum evidence { SAME_PATH_END, SAME_CODE, SAME_DESTINATION };

/* Appends the key by which a function is paired. Returns false if it has no such evidence. */
static bool
put_key(struct buf *key, const struct finder *f, const struct change *change, enum side side,
	enum evidence evidence, unsigned components)
{
	const struct static_name name = split_name(change->label->name);
	const struct file *file = map_get_text(&f->files, name.file);

	buf_put(key, name.symbol);
	buf_putc(key, ' ');
	switch (evidence) {
	case SAME_PATH_END:
		/* The separator is left out, since it changed between releases of LLVM. */
		buf_put(key, path_end((struct span){name.file.ptr, name.file.len - !!name.file.len},
				      components));
		return name.file.len;
	case SAME_CODE:
		buf_hex16(key, change->code[side]);
		return (name.file.len && change->code[side]) || name.is_unique;
	case SAME_DESTINATION:
		buf_put(key, side == BEFORE ? file->destination : name.file);
		return name.file.len && (side == AFTER || file->destination.len);
	}
	return false;
}

/* Pairs each gone function with a new one, if no other function has their key. */
static void
pair_by(struct finder *f, enum evidence evidence, unsigned components)
{
	ARRAY(struct group *) groups = {0};
	struct map by_key = {0};
	struct buf key = {0};

	for (size_t i = 0; i < f->changes->functions.len; i++) {
		struct change *change = &f->changes->functions.items[i];
		const enum side side = change->is_in[BEFORE] ? BEFORE : AFTER;

		key.len = 0;
		if (change->is_in[BEFORE] == change->is_in[AFTER] || change->moved_to ||
		    change->is_move_target || !put_key(&key, f, change, side, evidence, components))
			continue;

		struct group *group = map_get_text(&by_key, buf_view(&key));

		if (!group) {
			group = arena_alloc(&f->arena, sizeof *group);
			*group = (struct group){.key = arena_span(&f->arena, buf_view(&key))};
			map_put_text(&by_key, group);
			*ARRAY_PUSH(groups) = group;
		}
		group->count[side]++;
		group->member[side] = change;
	}
	for (size_t i = 0; i < groups.len; i++) {
		const struct group *group = groups.items[i];

		if (group->count[BEFORE] == 1 && group->count[AFTER] == 1) {
			group->member[BEFORE]->moved_to = group->member[AFTER];
			group->member[AFTER]->is_move_target = true;
		}
	}
	free(groups.items);
	map_free(&by_key);
	buf_free(&key);
}

/*
 * Many files have a static function called init, so the symbol alone is not enough. The strongest
 * evidence is tried first: the end of the path, for a directory that moved; then the function's
 * hash, for a file that was renamed; and last, where the file's other functions went.
 */
void
moves_find(struct changes *changes)
{
	struct finder f = {.changes = changes};

	for (unsigned components = MAX_COMPONENTS; components > 0; components--)
		pair_by(&f, SAME_PATH_END, components);
	pair_by(&f, SAME_CODE, 0);
	survey_files(&f.files, &f.arena, changes);
	pair_by(&f, SAME_DESTINATION, 0);
	map_free(&f.files);
	arena_free(&f.arena);
}

/* Appends a name as prof-remap reads it: unescaped, and with backslashes if the rule needs them. */
static void
put_name(struct buf *out, struct span raw, bool is_quoted)
{
	for (size_t i = 0; i < raw.len; i++) {
		if (is_quoted && strchr(" \t\r\\'\"", raw.ptr[i]))
			buf_putc(out, '\\');
		buf_putc(out, raw.ptr[i]);
	}
}

static bool
has_blank(struct span raw)
{
	const size_t length = raw.len;

	return span_cut_word(&raw).len < length;
}

static void
put_rule(struct buf *out, struct span from, struct span to)
{
	struct buf scratch[2] = {0};

	from = name_raw(&scratch[0], from);
	to = name_raw(&scratch[1], to);
	if (span_starts(from, SPAN("#")))
		buf_putc(out, '\\'); /* or the rule would be a comment */
	put_name(out, from, has_blank(from) || has_blank(to));
	buf_putc(out, ' ');
	put_name(out, to, has_blank(from) || has_blank(to));
	buf_putc(out, '\n');
	buf_free(&scratch[0]);
	buf_free(&scratch[1]);
}

void
moves_put_rules(struct buf *out, const struct changes *changes)
{
	struct map files = {0};
	struct arena arena = {0};

	survey_files(&files, &arena, changes);
	for (size_t i = 0; i < changes->functions.len; i++) {
		const struct change *change = &changes->functions.items[i];

		if (!change->moved_to)
			continue;

		const struct static_name name = split_name(change->label->name);
		const struct static_name moved = split_name(change->moved_to->label->name);
		struct file *file = map_get_text(&files, name.file);

		/* A unique suffix changes with the file, so a rule for the file would not do. */
		if (name.is_unique || moved.is_unique || file->is_split) {
			put_rule(out, change->label->name, change->moved_to->label->name);
		} else if (!file->has_rule) {
			put_rule(out, file->name, file->destination);
			file->has_rule = true;
		}
	}
	map_free(&files);
	arena_free(&arena);
}
