/*
 * Entries that one compiler placed at the same column are one function. GCC, LLVM and tracefiles
 * share no columns, so their entries are matched by their symbols and by their last lines.
 */
#include "coverage/definitions.h"

#include "base/sort.h"
#include "coverage/symbol.h"

/* The most lines from a function's name to its brace, if nothing says where the function ends. */
enum { HEADING_LINES_MAX = 5 };

/*
 * Entries that start on one line, or so close together that they may be one function. Until the
 * grouping ends, an entry's function is the index of an earlier entry of that function, or its own.
 */
struct neighbours {
	struct cov_entry *items;
	uint32_t len;
	ARRAY(struct keyed) sorted;
};

static struct cov_entry *
leader_of(const struct neighbours *near, struct cov_entry *entry)
{
	while (entry != &near->items[entry->function]) {
		entry->function = near->items[entry->function].function;
		entry = &near->items[entry->function];
	}
	return entry;
}

static void
join(const struct neighbours *near, struct cov_entry *a, struct cov_entry *b)
{
	a = leader_of(near, a);
	b = leader_of(near, b);
	a->function = b->function = MIN(a->function, b->function);
}

/* Each of these gives a key that the entries of one function share, or 0 if it cannot tell. */
typedef uint64_t key_maker(const struct cov_entry *entry);

static uint64_t
by_body(const struct cov_entry *entry)
{
	return entry->body_column ? cov_position(entry->line, entry->body_column) : 0;
}

/* GCC places all that a macro declares where the macro is used, so the end must agree too. */
static uint64_t
by_name_and_end(const struct cov_entry *entry)
{
	return entry->name_column && entry->last_line
		   ? hash_pair(cov_position(entry->line, entry->name_column), entry->last_line)
		   : 0;
}

/* This finds demangled instantiations, and a C file that is included again under other names. */
static uint64_t
by_lines(const struct cov_entry *entry)
{
	const bool knows_more =
	    entry->name_column || entry->body_column || symbol_is_mangled(entry->name);

	return !knows_more && entry->last_line > entry->line
		   ? cov_position(entry->line, entry->last_line)
		   : 0;
}

static uint64_t
by_stem(const struct cov_entry *entry)
{
	return hash_pair(symbol_stem(entry->name), entry->line);
}

static uint64_t
by_symbol(const struct cov_entry *entry)
{
	return hash_span(0, symbol_without_file(entry->name));
}

/* An #ifdef may give one body two headings. */
static uint64_t
by_symbol_and_end(const struct cov_entry *entry)
{
	return entry->last_line ? hash_pair(by_symbol(entry), entry->last_line) : 0;
}

static bool
have_one_compiler(const struct cov_entry *a, const struct cov_entry *b)
{
	return (a->name_column && b->name_column) || (a->body_column && b->body_column);
}

/* Joins the entries that have one key. A guess never overrules the columns of a compiler. */
static void
join_by(struct neighbours *near, key_maker *key_of, bool is_guess)
{
	near->sorted.len = 0;
	for (uint32_t i = 0; i < near->len; i++) {
		const uint64_t key = key_of(&near->items[i]);

		if (key)
			*ARRAY_PUSH(near->sorted) = (struct keyed){key, &near->items[i]};
	}
	sort_keyed(near->sorted.items, near->sorted.len);
	for (size_t i = 1; i < near->sorted.len; i++) {
		const struct keyed *a = &near->sorted.items[i - 1], *b = a + 1;

		if (a->key == b->key && !(is_guess && have_one_compiler(a->item, b->item)))
			join(near, a->item, b->item);
	}
}

/*
 * GCC and clang name lambdas differently. So if each has as many unmatched functions that end on
 * one line, these are paired from left to right.
 */
static void
pair_compilers(struct neighbours *near)
{
	near->sorted.len = 0;
	for (struct cov_entry *entry = near->items; entry < near->items + near->len; entry++) {
		struct cov_entry *leader = leader_of(near, entry);

		leader->name_column = MAX(leader->name_column, entry->name_column);
		leader->body_column = MAX(leader->body_column, entry->body_column);
	}
	for (struct cov_entry *entry = near->items; entry < near->items + near->len; entry++) {
		/* GCC's come first. */
		const uint32_t order = entry->body_column ? entry->body_column | UINT32_C(1) << 31
							  : entry->name_column;

		if (leader_of(near, entry) == entry && !entry->name_column != !entry->body_column)
			*ARRAY_PUSH(near->sorted) =
			    (struct keyed){cov_position(entry->last_line, order), entry};
	}
	sort_keyed(near->sorted.items, near->sorted.len);
	for (size_t first = 0, end = 0; first < near->sorted.len; first = end) {
		const struct keyed *run = near->sorted.items + first;
		size_t nclang = 0;

		for (;
		     end < near->sorted.len && near->sorted.items[end].key >> 32 == run->key >> 32;
		     end++)
			nclang += near->sorted.items[end].key >> 31 & 1;
		for (size_t i = 0; 2 * nclang == end - first && i < nclang; i++)
			join(near, run[i].item, run[nclang + i].item);
	}
}

/* Returns whether the entries must be sorted again. */
static bool
group_neighbours(struct neighbours *near)
{
	bool all_from_gcc = true, all_from_llvm = true, has_moved = false;

	for (uint32_t i = 0; i < near->len; i++) {
		near->items[i].function = i;
		all_from_gcc &= near->items[i].name_column && !near->items[i].body_column;
		all_from_llvm &= near->items[i].body_column && !near->items[i].name_column;
	}
	if (!all_from_gcc)
		join_by(near, by_body, false);
	if (!all_from_llvm)
		join_by(near, by_name_and_end, false);
	if (!all_from_llvm && near->items[0].line != near->items[near->len - 1].line)
		join_by(near, by_symbol_and_end, false);
	if (!all_from_gcc && !all_from_llvm) {
		join_by(near, by_lines, true);
		join_by(near, by_stem, true);
		join_by(near, by_symbol, true);
		pair_compilers(near);
	}
	for (uint32_t i = 1; i < near->len; i++) {
		struct cov_entry *entry = &near->items[i];
		const struct cov_entry *leader = leader_of(near, entry);

		entry->function = leader->function;
		has_moved |= entry->line != leader->line || entry->function < entry[-1].function;
		entry->line = leader->line;
	}
	return has_moved;
}

/*
 * GCC starts a function at its name, and clang at its brace. So a later entry may be the same
 * function if it starts before the earlier one ends or, where that is not known, before any code.
 */
static bool
may_continue(const struct cov_lines *lines, size_t *next_line, const struct cov_entry *earlier,
	     const struct cov_entry *later)
{
	if (earlier->line == later->line || earlier->last_line)
		return later->line <= MAX(earlier->line, earlier->last_line);
	if (later->line - earlier->line > HEADING_LINES_MAX)
		return false;
	while (*next_line < lines->lines.len &&
	       lines->lines.items[*next_line].number <= earlier->line)
		++*next_line;
	return *next_line == lines->lines.len ||
	       lines->lines.items[*next_line].number >= later->line;
}

/* Whether an entry looks as GCC's does when a macro made the whole function. */
static bool
is_from_macro(const struct cov_entry *entry)
{
	return entry->last_line == entry->line && !entry->name_column && !entry->body_column;
}

/* GCC puts such a function where the macro is used, and clang where it is defined. */
static void
move_to_macros(struct cov_lines *lines)
{
	struct cov_entry *first = lines->entries.items, *end = first + lines->entries.len;
	struct map from_macros = {0};
	bool has_bodies = false;

	for (const struct cov_entry *entry = first; entry < end; entry++)
		has_bodies |= entry->body_column != 0;
	for (struct cov_entry *entry = first; has_bodies && entry < end; entry++)
		if (is_from_macro(entry))
			map_set_id(&from_macros, by_symbol(entry), entry);
	if (!from_macros.len)
		return;
	for (const struct cov_entry *entry = first; entry < end; entry++) {
		struct cov_entry *use = map_get_id(&from_macros, by_symbol(entry));

		if (use && entry->body_column)
			use->line = use->last_line = entry->line;
	}
	map_free(&from_macros);
	cov_lines_finish_entries(lines);
}

void
cov_lines_group_functions(struct cov_lines *lines)
{
	struct cov_entry *entries = lines->entries.items;
	struct neighbours near = {0};
	size_t next_line = 0;
	bool has_moved = false;

	move_to_macros(lines);
	for (size_t first = 0, end = 1; first < lines->entries.len; first = end++) {
		const struct cov_entry *leader = &entries[first];
		const bool is_placed = by_body(leader) || by_name_and_end(leader);

		/* Most are the instantiations of one function, whose function is already 0. */
		while (end < lines->entries.len && is_placed &&
		       cov_entries_share_extent(leader, &entries[end]))
			end++;

		const size_t alike = end;

		while (end < lines->entries.len &&
		       may_continue(lines, &next_line, &entries[end - 1], &entries[end]))
			end++;
		near.items = entries + first;
		near.len = (uint32_t)(end - first);
		if (end > alike)
			has_moved |= group_neighbours(&near);
	}
	free(near.sorted.items);
	if (has_moved)
		cov_lines_finish_entries(lines);
	for (size_t i = 1; i < lines->entries.len; i++)
		entries[i].is_further = entries[i].line == entries[i - 1].line &&
					entries[i].function == entries[i - 1].function;
}
