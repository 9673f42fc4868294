/* The input as a .gcno file, joined to counters that fit it but are otherwise random. */
#include "formats/gcov/unit.h"
#include "fuzz.h"

static void
invent_counters(struct counted_file *file, struct span input, uint64_t *dice, struct arena *arena)
{
	struct gcno notes = {0};
	struct gcno_graph graph = {0};
	struct error error = {0};

	gcno_read(&notes, input, &error);
	for (size_t i = 0; i < notes.functions.len; i++) {
		const struct gcno_function *noted = &notes.functions.items[i];

		if (!gcno_decode_graph(&graph, &notes, noted, &error))
			break;
		graph.ncounters = file->has_arcs ? graph.ncounters : 0;

		struct counted_function *function = arena_alloc(arena, sizeof *function);

		*function = (struct counted_function){
		    noted->checksums, graph.ncounters,
		    graph.ncounters ? arena_array(arena, graph.ncounters, sizeof(uint64_t)) : NULL};
		for (uint32_t c = 0; c < graph.ncounters; c++)
			function->counts[c] =
			    one_in(dice, 50) ? random_next(dice) : choose(dice, 9);
		map_set_id(&file->functions, noted->ident, function);
	}
	gcno_graph_free(&graph);
	gcno_free(&notes);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct span input = {(const char *)data, size};

	if (!gcov_has_magic(input, GCNO_MAGIC))
		return INPUT_UNWANTED;

	uint64_t dice = checksum_crc32(input);
	struct gcov_unit unit = {.omits_throws = one_in(&dice, 2)};
	struct counted_file file = {.has_arcs = !one_in(&dice, 8)};
	const struct counted_file *files[] = {&file, &file};
	struct arena arena = {0};
	struct error error = {0};

	invent_counters(&file, input, &dice, &arena);
	if ((gcno_read(&unit.notes, input, &error) &&
	     gcov_unit_count(&unit, "a.gcno", (counted_file_list){files, choose(&dice, 3), 2},
			     &error)) == failed(&error))
		abort();
	gcov_unit_free(&unit);
	map_free(&file.functions);
	arena_free(&arena);
	return 0;
}
