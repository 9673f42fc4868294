/* The input as the map of one function, and then as the line of a function record. */
#include "base/policy.h"
#include "coverage.h"
#include "formats/covmap/decode.h"
#include "stream/parse.h"

enum { NCOUNTERS = 32 };

static void
try_as_map(struct span input, struct cov_set *set)
{
	const struct cov_source *sources[] = {cov_set_source(set, SPAN("a.c")),
					      cov_set_source(set, SPAN("b.c")),
					      cov_set_source(set, SPAN("c.h"))};
	const struct file_table table = {sources, COUNT_OF(sources)};
	uint64_t dice = checksum_crc32(input), counts[NCOUNTERS];
	const struct function_counters counters = {one_in(&dice, 8) ? NULL : counts, NCOUNTERS,
						   input};
	struct map_decoder decoder = {0};
	struct cov_function function = {.name = SPAN("f")};
	struct error error = {0};
	struct cursor c = cur_over(input, "map", &error);

	for (size_t i = 0; i < NCOUNTERS; i++)
		counts[i] = choose(&dice, 4);
	like_llvm.wraps_counts = one_in(&dice, 2);
	map_peek_use(input);
	map_peek_files(input, &table);
	if (map_decode(&decoder, &c, &table, counters, &function) && function.nregions)
		check_function(&function);
	map_decoder_free(&decoder);
}

static void
try_as_record(struct span input, struct cov_set *set)
{
	const struct span line = span_trim(span_cut(&input, '\n'));
	const struct span text = {arena_string(&set->arena, line), line.len};
	struct line_parser parser = {0};
	struct error error = {0};

	if (text.len && parse_line(&parser, text, &error) &&
	    parser.record.type.kind == KIND_FUNCTION &&
	    cov_set_add_record(set, &parser.record, &error))
		check_function(set->functions.items);
	line_parser_free(&parser);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct span input = {(const char *)data, size};
	struct cov_set set = {0};

	try_as_map(input, &set);
	try_as_record(input, &set);
	cov_set_free(&set);
	return 0;
}
