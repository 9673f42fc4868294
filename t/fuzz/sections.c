/* The input as an object or an archive: its coverage maps, joined to counters that are made up. */
#include "base/policy.h"
#include "coverage.h"
#include "formats/covmap/by-source.h"

enum { NCOUNTERS = 16 };

static bool
add_object(void *index, const struct object *object, struct error *error)
{
	enum covmap_contents contents;

	return covmap_index_add(index, object, "input", &contents, error);
}

static void
make_up_counters(struct covmap_counters *counters, uint64_t *dice)
{
	for (size_t i = 0; i < counters->index->maps.len; i++) {
		const struct function_map *map = counters->index->maps.items[i];
		struct field bitmap = {.tag = TAG_BITMAP, .text = SPAN("f7")};
		uint64_t counts[NCOUNTERS];
		const struct record record = {.name = map->name->name,
					      .type.kind = KIND_FE,
					      .hash = map->hash + one_in(dice, 8),
					      .counts = counts,
					      .ncounts = one_in(dice, 8) ? 1 : NCOUNTERS,
					      .fields = &bitmap,
					      .nfields = 1};

		for (size_t c = 0; c < NCOUNTERS; c++)
			counts[c] = choose(dice, 4);
		covmap_counters_add(counters, &record);
	}
}

static void
decode_all(const struct covmap_plan *plan)
{
	struct source_decoder decoder = {0};
	struct covmap_sources sources;

	covmap_sources_make(&sources, plan, 1);
	for (size_t i = 0; i < sources.len; i++) {
		for (uint32_t version = 0; version <= sources.items[i].last_version; version++) {
			const struct cov_file file =
			    covmap_source_decode(&sources, i, version, &decoder);

			count_lines(&file);
		}
	}
	covmap_sources_free(&sources);
	source_decoder_free(&decoder);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct span input = {(const char *)data, size};
	uint64_t dice = checksum_crc32(input);
	struct covmap_index index = {0};
	const struct object_visitor visitor = {add_object, &index,
					       .arch = one_in(&dice, 4) ? "arm64" : NULL};
	struct covmap_counters counters;
	struct covmap_plan plan;
	struct error error = {0};

	if (!object_is_recognized(input))
		return INPUT_UNWANTED;
	like_llvm.keeps_paths_as_written = like_llvm.chooses_first_map = one_in(&dice, 2);
	object_visit(input, &visitor, &error);
	covmap_counters_init(&counters, &index);
	make_up_counters(&counters, &dice);
	covmap_counters_finish(&counters);
	covmap_plan_make(&plan, &counters);
	decode_all(&plan);
	covmap_plan_free(&plan);
	covmap_counters_free(&counters);
	covmap_index_free(&index);
	return 0;
}
