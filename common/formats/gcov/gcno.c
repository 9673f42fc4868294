#include "formats/gcov/gcno.h"

#include <inttypes.h>

#include "base/sort.h"
#include "io/file-path.h"

#define GCOV_TAG_CONDITIONS UINT32_C(0x01470000)

/* A string is a length and then text, which ends in one or more NULs. */
static inline struct span
read_string(struct cursor *c, unsigned release)
{
	struct span text = cur_span(c, (uint64_t)cur_u32(c) * gcov_length_unit(release));

	while (text.len && text.ptr[text.len - 1] == '\0')
		text.len--;
	return text;
}

static inline struct cursor
read_data(struct cursor *c, unsigned release, const char *section)
{
	return cur_section(c, (uint64_t)cur_u32(c) * gcov_length_unit(release), section);
}

static void
read_function(struct gcno_function *function, struct cursor *c, unsigned release)
{
	*function = (struct gcno_function){.ident = cur_u32(c)};
	function->checksums = (uint64_t)cur_u32(c) << 32;
	function->checksums |= cur_u32(c);
	function->name = read_string(c, release);
	function->is_artificial = release >= 8 && cur_u32(c);
	function->file = read_string(c, release);
	function->first_line = function->last_line = cur_u32(c);
	if (release >= 8) {
		function->first_column = cur_u32(c);
		function->last_line = cur_u32(c);
	}
	if (release >= 9)
		function->last_column = cur_u32(c);
}

/*
 * clang imitates GCC's header, so what tells its files apart is the empty record that ends them.
 * The header can only rule clang out, by a flag that GCC sets for every language but Ada.
 */
bool
gcno_read(struct gcno *notes, struct span bytes, struct error *error)
{
	struct cursor c = cur_over(bytes, "header", error);
	struct gcno_function *function = NULL;

	notes->functions.len = 0;
	notes->is_clang = false;
	if (!gcov_read_header(&c, GCNO_MAGIC, &notes->build))
		return false;

	const unsigned release = gcov_release(notes->build.version);

	notes->bytes = bytes;
	notes->release = release;
	notes->is_big_endian = c.big_endian;
	notes->directory = release >= 9 ? read_string(&c, release) : SPAN("");
	notes->shows_unrun_blocks = release >= 8 && cur_u32(&c) != 0;

	const bool may_be_clang = !notes->shows_unrun_blocks;
	const struct span header = {bytes.ptr, c.pos};

	/* Each process that a parallel LTO link forks writes the header once more. */
	while (cur_ok(&c) && span_starts(span_after(bytes, c.pos), header))
		cur_take(&c, header.len);
	c.section = "record";
	while (cur_more(&c)) {
		const uint32_t tag = cur_u32(&c);

		if (tag == GCOV_TAG_FUNCTION) {
			struct cursor data = read_data(&c, release, "function");

			function = ARRAY_PUSH(notes->functions);
			read_function(function, &data, release);
			function->graph_start = c.pos;
		} else if (function && (tag & 0xff00ffff) == GCOV_TAG_FUNCTION) {
			cur_take(&c, (uint64_t)cur_u32(&c) * gcov_length_unit(release));
		} else if (!tag && may_be_clang && cur_left(&c) == 4 && cur_u32(&c) == 0) {
			notes->is_clang = true;
			notes->directory = SPAN("");
			return cur_ok(&c);
		} else {
			c.pos -= cur_ok(&c) ? 4 : 0;
			return cur_fail(
			    &c, "expected a function or its graph, found the tag %#" PRIx32, tag);
		}
		function->graph_end = c.pos;
	}
	/* The GCC that clang claims to be, 4.8 or 11, would have named its directory in full. */
	if (may_be_clang && (release < 8 || release == 11) && !path_is_absolute(notes->directory))
		return cur_fail(&c, "cut short: the record that ends clang's files is missing");
	return cur_ok(&c);
}

bool
gcno_load(struct gcno *notes, struct source *source, const char *path, struct error *error)
{
	source_close(source);
	return source_open(source, path, error) && source_slurp(source, error) &&
	       gcno_read(notes, source->bytes, error);
}

void
gcno_free(struct gcno *notes)
{
	free(notes->functions.items);
	*notes = (struct gcno){0};
}

static inline uint32_t
read_block_number(struct cursor *c, const struct gcno_graph *graph)
{
	const uint32_t block = cur_u32(c);

	if (block < graph->nblocks)
		return block;
	cur_error(c, "block %" PRIu32 " is not among the function's %" PRIu32, block,
		  graph->nblocks);
	return 0;
}

/* Counters are numbered in the file's order of arcs. */
static void
read_arcs(struct gcno_graph *graph, struct cursor *c)
{
	const uint32_t from = read_block_number(c, graph);

	if (graph->arcs.len && from <= graph->arcs.items[graph->arcs.len - 1].from)
		cur_error(c, "the arcs of block %" PRIu32 " are out of order", from);
	while (cur_more(c)) {
		struct gcno_arc arc = {from, read_block_number(c, graph), 0, graph->ncounters};

		arc.flags = cur_u32(c);
		graph->ncounters += !(arc.flags & ARC_ON_TREE);
		*ARRAY_PUSH(graph->arcs) = arc;
	}
}

/* A zero and a string start a run of lines in that file, and an empty string ends the list. */
static void
read_lines(struct gcno_graph *graph, struct cursor *c, unsigned release)
{
	const uint32_t block = read_block_number(c, graph);
	struct gcno_line_run *run = NULL;

	while (cur_ok(c)) {
		const uint32_t line = cur_u32(c), count = (uint32_t)graph->lines.len;

		if (line && run) {
			*ARRAY_PUSH(graph->lines) = line;
			run->end++;
		} else if (line) {
			cur_error(c, "a line comes before the name of its file");
		} else {
			const struct span file = read_string(c, release);

			if (!file.len)
				return;
			run = ARRAY_PUSH(graph->runs);
			*run = (struct gcno_line_run){block, count, count, file};
		}
	}
}

static void
read_conditions(struct gcno_graph *graph, struct cursor *c)
{
	while (cur_more(c)) {
		struct gcno_condition *condition = ARRAY_PUSH(graph->conditions);

		condition->block = read_block_number(c, graph);
		condition->nterms = cur_u32(c);
		if (condition->nterms > 64)
			cur_error(c, "expected at most 64 terms in a condition, found %" PRIu32,
				  condition->nterms);
	}
}

static int
compare_targets(const void *a, const void *b)
{
	return COMPARE(((const struct gcno_arc *)a)->to, ((const struct gcno_arc *)b)->to);
}

/*
 * Sorts each block's arcs by their targets, as gcov does. clang lists those that have counters
 * first, and its releases choose these differently, so the order of its files does not add up.
 */
static void
index_arcs(struct gcno_graph *graph)
{
	struct gcno_arc *arcs = graph->arcs.items;
	uint32_t at = 0;

	ARRAY_RESERVE(graph->first_arc, graph->nblocks + (size_t)1);
	for (uint32_t block = 0; block <= graph->nblocks; block++) {
		const uint32_t first = graph->first_arc.items[block] = at;
		bool is_sorted = true;

		for (; at < graph->arcs.len && arcs[at].from == block; at++)
			is_sorted &= at == first || arcs[at - 1].to <= arcs[at].to;
		if (!is_sorted && !graph->keeps_arc_order)
			sort_stable(arcs + first, at - first, sizeof *arcs, compare_targets);
	}
}

bool
gcno_decode_graph(struct gcno_graph *graph, const struct gcno *notes,
		  const struct gcno_function *function, struct error *error)
{
	struct cursor c = cur_over(notes->bytes, "graph", error);

	c.pos = function->graph_start;
	c.len = function->graph_end;
	c.big_endian = notes->is_big_endian;
	graph->arcs.len = graph->runs.len = graph->lines.len = graph->conditions.len = 0;
	graph->ncounters = 0;
	if (!cur_more(&c) || cur_u32(&c) != GCOV_TAG_BLOCKS)
		return cur_fail(&c, "expected the blocks of %.*s", SPAN_BRIEF(function->name));

	struct cursor data = read_data(&c, notes->release, "blocks");
	/* Before GCC 8 the record has a word for each block. */
	const uint64_t nblocks = notes->release >= 8 ? cur_u32(&data) : data.len / 4;

	/* Every block but the exit has a record of arcs, which is longer than 4 bytes. */
	graph->nblocks = (uint32_t)cur_backed(&c, nblocks, 4, "blocks");
	if (graph->nblocks <= BLOCK_EXIT)
		return cur_fail(&data, "a function needs an entry block and an exit block");
	while (cur_more(&c)) {
		const uint32_t tag = cur_u32(&c);

		data = read_data(&c, notes->release, tag == GCOV_TAG_LINES ? "lines" : "arcs");
		if (tag == GCOV_TAG_ARCS)
			read_arcs(graph, &data);
		else if (tag == GCOV_TAG_LINES)
			read_lines(graph, &data, notes->release);
		else if (tag == GCOV_TAG_CONDITIONS)
			read_conditions(graph, &data);
	}
	if (cur_ok(&c))
		index_arcs(graph);
	return cur_ok(&c);
}

void
gcno_graph_free(struct gcno_graph *graph)
{
	free(graph->arcs.items);
	free(graph->first_arc.items);
	free(graph->runs.items);
	free(graph->lines.items);
	free(graph->conditions.items);
	*graph = (struct gcno_graph){0};
}
