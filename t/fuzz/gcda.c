/*
 * The input as a .gcda file. Its records must make a stream that can be summed, and the file that
 * is written of them must be sound.
 */
#include "formats/gcov/gcda.h"

#include "fuzz.h"
#include "stream/reader.h"

static void
require(bool condition)
{
	if (!condition)
		abort();
}

/* Adds the file to a profile twice, by way of the stream. */
static void
sum_twice(struct gcda *gcda, struct profile *profile)
{
	const struct gcda_place place = {"input", "input", NULL};
	struct output stream = {0};
	struct error error = {0};
	struct reader reader;

	gcda_emit(gcda, &place, 1, output_sink(&stream));
	gcda_emit(gcda, &place, 1, output_sink(&stream));

	struct source source = source_over(buf_view(&stream.buf));

	reader_init_source(&reader, &source, (struct reader_rules){0}, &error);
	require(profile_read(profile, SHAPES_ALL, &reader));
	reader_free(&reader);
	source_free(&source);
	output_discard(&stream);
}

static void
encode_profile(struct buf *out, const struct profile *profile, struct gcov_build build)
{
	static const struct gcov_histogram no_arcs;
	struct gcda_records records = {.build = build, .billionths = BILLION, .all_arcs = &no_arcs};
	struct error error = {0};
	bool saturated = false;

	for (size_t i = 0; i < profile->records.len; i++) {
		if (profile->records.items[i]->type.kind == KIND_GCOV)
			*ARRAY_PUSH(records.functions) = profile->records.items[i];
		else
			*ARRAY_PUSH(records.summaries) = profile->records.items[i];
	}
	require(gcda_encode(out, &records, &saturated, &error));
	free(records.summaries.items);
	free(records.functions.items);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct span input = {(const char *)data, size};
	struct gcda gcda = {0};
	struct error error = {0};

	if (!gcda_sniff(input))
		return INPUT_UNWANTED;
	if (gcda_decode(&gcda, input, &error)) {
		struct profile profile;
		struct buf file = {0};

		sum_twice(&gcda, &profile);
		encode_profile(&file, &profile, gcda.build);
		require(gcda_decode(&gcda, buf_view(&file), &error));
		buf_free(&file);
		profile_free(&profile);
	}
	gcda_free(&gcda);
	return 0;
}
