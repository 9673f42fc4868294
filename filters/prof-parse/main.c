/* prof-parse - turn profiles of any format into the stream */
#include "filter/filter.h"
#include "filter/inputs.h"
#include "formats/format.h"
#include "profile/scale.h"
#include "stream/name.h"

struct weighted {
	struct output *out;
	uint64_t weight;
};

static void
put_weighted(void *context, struct record *record)
{
	const struct weighted *w = context;

	if (w->weight > 1 && !record_scale(record, (struct ratio){w->weight, 1}))
		warn("%.*s: counter overflow", SPAN_BRIEF(record->name));
	write_record(w->out, record);
}

int
main(int argc, char *argv[])
{
	struct filter filter = {0};
	struct inputs inputs = {0};
	struct read_options r = {0};
	struct recurring salvaged = {.what = "damaged records"};
	int kind = -1;
	bool allow_empty = false;
	const struct option options[] = {
	    OPTION_LISTS(&inputs),
	    OPT_LIST('w', "weight", "N[,PATH]", &inputs.weights, "weights"),
	    OPT_FLAG(0, "each", &r.each, "each"),
	    OPT_FLAG(0, "allow-empty", &allow_empty, "allow"),
	    OPT_CHOICE(0, "kind", "KIND", &kind, kind_words, "refuse other kinds of profile"),
	    SAMPLE_READ_OPTIONS(&r.sample) MEMORY_READ_OPTIONS(&r.memory) OPTION_OUTPUT(&filter),
	    OPTION_BARE(&filter),
	    OPT_END,
	};
	const struct program program = {"prof-parse", "[options] [file | directory ...]",
					"Turn profiles of any format into the stream.", options,
					DIALECT_POSIX};
	struct operands operands = options_parse(&program, argc, argv);
	struct source source = {0};

	if (filter_start(&filter, operands))
		inputs_gather(&inputs, operands, &filter.error);
	for (size_t i = 0; i < inputs.files.len && !failed(&filter.error); i++) {
		struct weighted w = {&filter.out, inputs.files.items[i].weight};
		struct import import = {&source, &r, {put_weighted, &w}, &filter.error,
					{0},	 0,  &salvaged};
		const struct format *format;

		buf_puts(&filter.out.buf, "#source ");
		name_encode(&filter.out.buf, span_of(inputs.files.items[i].path));
		buf_putc(&filter.out.buf, '\n');
		if (!source_open(&source, inputs.files.items[i].path, &filter.error) ||
		    !(format = format_detect(&source, &filter.error)) || !format->read(&import))
			error_prefix(&filter.error, "%s", source.name);
		source_close(&source);
		arena_free(&import.arena);
	}
	source_free(&source);
	inputs_free(&inputs);
	memory_read_options_free(&r.memory);
	return filter_finish(&filter);
}
