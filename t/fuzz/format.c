/*
 * The input as a profile in one of the formats that PROF_FUZZ_FORMATS names, with the programs in
 * PROF_FUZZ_BINARIES. Its records must make a stream, which any writer must take or refuse,
 * and which must survive stream, file, stream.
 */
#include <stdio.h>

#include "base/cpu.h"
#include "formats/instr/toolchain.h"
#include "fuzz.h"
#include "heap/build.h"
#include "registry/registry.h"
#include "samples/merge.h"

static struct span wanted_formats;
static struct binaries *binaries;

/* On standard output, since standard error is closed to the readers' warnings. */
static void
finding(const struct format *format, const char *what, const char *detail,
	const struct output *from)
{
	const struct span stream = buf_view(&from->buf);

	printf("finding: %s: %s\n%s\nIt came from:\n%.*s", format->name, what, detail,
	       (int)stream.len, stream.ptr);
	fflush(stdout);
	abort();
}

static bool
is_wanted(const struct format *format)
{
	for (struct span rest = wanted_formats; rest.len;)
		if (span_is(span_cut_word(&rest), format->name))
			return true;
	return false;
}

static struct read_options
choose_reading(uint64_t *dice)
{
	struct read_options options = {.binaries = binaries, .heap.probes = true};

	options.each = one_in(dice, 3);
	options.verify = one_in(dice, 4);
	options.salvage = one_in(dice, 3);
	options.sample.is_fs = one_in(dice, 8);
	options.is_one_of_many = one_in(dice, 2);
	return options;
}

static void
choose_shown(uint64_t *dice, struct write_options *options)
{
	struct instr_write_options *instr = &options->instr;

	options->show.all_functions = !one_in(dice, 4);
	options->show.top = choose(dice, 4);
	options->show.detailed_summary = one_in(dice, 2);
	options->show.hot_functions = one_in(dice, 2);
	instr->counts = instr->call_targets = instr->memop_sizes = instr->vtables = instr->traces =
	    instr->binary_ids = instr->file_version = options->sample.show_symbols =
		!one_in(dice, 4);
	instr->cs = one_in(dice, 4);
	instr->covered = one_in(dice, 8);
	instr->as_text = one_in(dice, 8);
	options->sample.show_sections = one_in(dice, 8);
}

static struct write_options
choose_writing(uint64_t *dice)
{
	struct write_options options = WRITE_DEFAULTS;

	like_llvm = (struct llvm_policies){0};
	if (one_in(dice, 3))
		policy_work_as_llvm();
	options.instr.version = one_in(dice, 3) ? 7 + choose(dice, 7) : 0;
	options.sample.compress = one_in(dice, 4);
	options.sample.md5 = one_in(dice, 4);
	options.sample.split = one_in(dice, 4);
	options.sample.gcc_version = one_in(dice, 4) ? 704 : 1 + choose(dice, 3);
	options.heap.version = one_in(dice, 2) ? 2 + choose(dice, 3) : 0;
	options.heap.schema = (int)choose(dice, 3);
	choose_shown(dice, &options);
	return options;
}

/* Any writer for a family that the profile has, or NULL. Files count twice as much as reports. */
static const struct format *
choose_writer(uint64_t *dice, const struct profile *profile, enum family *family)
{
	const struct format *chosen = NULL;
	unsigned total = 0;

	for (enum family f = FAMILY_NONE + 1; f < FAMILY_COUNT; f++) {
		for (const struct format *const *format = formats; *format; format++) {
			const unsigned weight = (*format)->read ? 2 : 1;

			if (!profile_has(profile, f) ||
			    !((*format)->write || (*format)->write_trees) ||
			    !((*format)->families & FAMILY_BIT(f)))
				continue;
			total += weight;
			if (choose(dice, total) < weight) {
				chosen = *format;
				*family = f;
			}
		}
	}
	return chosen;
}

/* What prof-parse does. */
static bool
parse(const struct format *format, struct source *source, const struct read_options *options,
      struct output *stream, struct error *error)
{
	struct recurring salvaged = {0};
	struct import import = {.source = source,
				.options = options,
				.sink = output_sink(stream),
				.error = error,
				.salvaged = &salvaged};
	const bool ok = format->read(&import);

	arena_free(&import.arena);
	if (ok == failed(error))
		finding(format, "the reader's result and its error disagree", error->text, stream);
	return ok;
}

/* Every line must parse, but they need not be of types that can be summed. */
static bool
sum(struct profile *profile, const struct format *from, const struct output *stream)
{
	struct source source = source_over(buf_view(&stream->buf));
	struct error error = {0}, refusal = {0};
	struct reader reader;

	reader_init_source(&reader, &source, (struct reader_rules){.partial = true}, &error);
	profile_init(profile, shapes_or_first(SHAPES_HOTTEST));
	for (struct record *record; (record = reader_next(&reader));)
		if (!failed(&refusal))
			profile_add(profile, record, &refusal);
	if (failed(&error))
		finding(from, "the reader made a bad stream", error.text, stream);
	if (!failed(&refusal))
		profile_finish(profile);
	reader_free(&reader);
	source_free(&source);
	return !failed(&refusal);
}

/* One turn of stream, file, stream. */
struct turn {
	struct output summed, file, read_back;
};

static void
turn_free(struct turn *turn)
{
	output_discard(&turn->summed);
	output_discard(&turn->file);
	output_discard(&turn->read_back);
}

static bool
read_back(struct turn *turn, const struct format *format)
{
	struct source source = source_over(buf_view(&turn->file.buf));
	struct error error = {0};

	if (format_detect(&source, &error) != format)
		error_set(&error, "taken for another format");
	else
		parse(format, &source, &(struct read_options){0}, &turn->read_back, &error);
	if (failed(&error))
		finding(format, "a written file cannot be read", error.text, &turn->summed);
	source_free(&source);
	return !failed(&error);
}

/*
 * What prof-fmt does. The harness keeps samples as records too, to compare one turn with the next.
 */
static bool
write_file(struct output *file, struct profile *profile, const struct format *format,
	   const struct write_options *options)
{
	struct error refusal = {0};
	struct tree_loader loader;
	struct profile facts;
	struct trees trees;

	if (!format->write_trees)
		return format->write(profile, options, file, &refusal);
	profile_init(&facts, profile->merge.rules.shapes);
	for (size_t i = 0; i < profile->file_notes.len; i++)
		*ARRAY_PUSH(facts.file_notes) = profile->file_notes.items[i];
	tree_loader_start(&loader, &facts, &facts.names);
	for (size_t i = 0; i < profile->records.len; i++)
		if (!tree_loader_take(&loader, profile->records.items[i]))
			profile_add(&facts, profile->records.items[i], &refusal);
	tree_loader_finish(&loader, &facts, &trees);

	const bool ok = format->write_trees(&facts, &trees, options, file, &refusal);

	trees_free(&trees);
	profile_free(&facts);
	return ok;
}

/* Returns whether there is a file, and it was read. With "#file" notes it may be a mere listing. */
static bool
take_turn(struct turn *turn, struct profile *profile, const struct format *format,
	  const struct write_options *options)
{
	for (size_t i = 0; i < profile->records.len; i++)
		write_record(&turn->summed, profile->records.items[i]);
	return write_file(&turn->file, profile, format, options) && turn->file.buf.len &&
	       format->read && profile->file_notes.len == 0 && read_back(turn, format);
}

static bool
has_rival_callees(const struct record *record)
{
	for (uint32_t i = 1; i < record->nfields; i++) {
		const struct field *field = &record->fields[i];

		if (field[-1].tag == TAG_CALLEE && field->tag == TAG_CALLEE &&
		    field[-1].place == field->place)
			return true;
	}
	return false;
}

/* Heap records that a file made equal have been summed, and the next folds or renumbers them. */
static bool
is_unsettled(const struct profile *profile)
{
	for (size_t i = 0; i < profile->records.len; i++) {
		const struct record *record = profile->records.items[i];

		if (record->type.kind == KIND_HEAP
			? record_value(record, TAG_TIMES) > HEAP_MOST_COPIES
			: has_rival_callees(record))
			return true;
	}
	return false;
}

/*
 * Returns whether only the raw version shows that the hashes are not those of clang 22. No file
 * that is written keeps that version, so the next turn believes the hashes, and writes for
 * clang 22.
 */
static bool
has_misleading_hashes(const struct profile *profile)
{
	struct toolchain toolchain = {0};

	toolchain_read_formats(&toolchain, profile);
	for (size_t i = 0; i < profile->records.len; i++)
		if (record_has_counters(profile->records.items[i]))
			toolchain_add_function(&toolchain, profile->records.items[i]);
	return toolchain.oldest_raw && proves_short_hashes(toolchain.hashes);
}

static bool
take_next_turn(struct turn *turn, const struct format *format, const struct write_options *options)
{
	struct profile profile;
	const bool ok = sum(&profile, format, &turn[-1].read_back) &&
			profile_has(&profile, options->family) && !is_unsettled(&profile) &&
			take_turn(turn, &profile, format, options);

	profile_free(&profile);
	return ok;
}

static bool
is_same(const struct output *a, const struct output *b)
{
	return span_equal(buf_view(&a->buf), buf_view(&b->buf));
}

/* The first turn drops what the format cannot hold. After that, nothing may change. */
static void
write_somehow(uint64_t *dice, const struct format *from, const struct output *stream)
{
	struct write_options options = choose_writing(dice);
	const struct format *format = NULL;
	struct turn turns[3] = {0};
	struct profile profile;

	if (sum(&profile, from, stream))
		format = choose_writer(dice, &profile, &options.family);
	if (format && take_turn(&turns[0], &profile, format, &options) &&
	    !has_misleading_hashes(&profile) && take_next_turn(&turns[1], format, &options) &&
	    !(take_next_turn(&turns[2], format, &options) &&
	      is_same(&turns[1].summed, &turns[2].summed) &&
	      is_same(&turns[1].file, &turns[2].file)))
		finding(format, "a profile changes when it is written and read",
			buf_string(&turns[2].summed.buf), &turns[1].summed);
	profile_free(&profile);
	for (size_t i = 0; i < COUNT_OF(turns); i++)
		turn_free(&turns[i]);
}

int
LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	const char *names = getenv("PROF_FUZZ_FORMATS"), *paths = getenv("PROF_FUZZ_BINARIES");
	static struct arena arena;

	(void)argc;
	(void)argv;
	if (!names)
		misuse("PROF_FUZZ_FORMATS is not set");
	thread_limit_set(1); /* so that an input takes the same path every time */
	wanted_formats = span_of(names);
	for (struct span rest = span_of(paths ? paths : ""); rest.len;)
		binaries_add_file(&(struct option){.target = &binaries},
				  arena_string(&arena, span_cut(&rest, '\n')));
	return 0;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct source source = source_over((struct span){(const char *)data, size});
	uint64_t dice = checksum_crc32(source.bytes);
	const struct read_options options = choose_reading(&dice);
	struct output stream = {0};
	struct error error = {0};
	const struct format *format = size ? format_detect(&source, &error) : NULL;
	const bool wanted = format && is_wanted(format);

	if (wanted && (parse(format, &source, &options, &stream, &error) || options.salvage))
		write_somehow(&dice, format, &stream);
	output_discard(&stream);
	source_free(&source);
	return wanted ? 0 : INPUT_UNWANTED;
}
