/* gcov-tool's command line, carried out as a pipeline of the filters. */
#include <sys/stat.h>

#include "base/diag.h"
#include "dropin/pipeline.h"
#include "io/sibling.h"
#include "job.h"
#include "version.h"

static struct operands
parse(const struct program *program, char *argv[], struct pipeline *pipeline, size_t least,
      size_t most)
{
	spell_out_options(program->options, argv + 1, &pipeline->arena);

	const struct operands trees = options_parse(program, 1, argv);
	struct stat status;

	if (trees.count < least || trees.count > most)
		misuse("expected %s", program->synopsis);
	for (size_t i = 0; i < trees.count; i++)
		if (stat(trees.words[i], &status) != 0 || !S_ISDIR(status.st_mode))
			die("%s: expected a directory of .gcda files", trees.words[i]);
	return trees;
}

static void
read_tree(struct stage *parse, const char *tree)
{
	stage_string(parse, "--include", "*.gcda");
	stage_file(parse, tree);
}

static void
write_tree(struct pipeline *pipeline, const char *directory)
{
	struct stage *write = pipeline_add(pipeline, "prof-fmt");

	stage_string(write, "-t", "gcda");
	stage_string(write, "-o", directory);
}

static void
add_merge(struct pipeline *pipeline, char *argv[])
{
	const char *output = "merged_profile", *weights = NULL;
	bool verbose = false;
	const struct option options[] = {
	    OPT_STRING('o', "output", "DIR", &output, "write here, not to merged_profile"),
	    OPT_STRING('w', "weight", "W1,W2", &weights, "weight the two trees"),
	    OPT_FLAG(0, "explain", &pipeline->explain, "print the pipeline instead of running it"),
	    OPT_FLAG('v', "verbose", &verbose, NULL),
	    OPT_END,
	};
	const struct program program = {"gcov-tool", "merge [options] tree tree ...",
					"Add up trees of .gcda files.", options, DIALECT_POSIX};
	const struct operands trees = parse(&program, argv, pipeline, 2, SIZE_MAX);

	if (weights && (trees.count != 2 || !strchr(weights, ',')))
		misuse("--weight: expected W1,W2 and two trees");

	struct stage *stage = pipeline_add(pipeline, weights ? "prof-merge" : "prof-parse");
	struct span rest = span_of(weights ? weights : "");

	for (size_t i = 0; i < trees.count && !weights; i++)
		read_tree(stage, trees.words[i]);
	for (size_t i = 0; i < trees.count && weights; i++) {
		struct stage *scale = stage_add_producer(stage, "prof-scale");

		stage_string(scale, "-w", arena_string(&pipeline->arena, span_cut(&rest, ',')));
		read_tree(stage_add_producer(scale, "prof-parse"), trees.words[i]);
	}
	write_tree(pipeline, output);
}

static void
add_rewrite(struct pipeline *pipeline, char *argv[])
{
	const char *output = "rewrite_profile", *factor = "1", *normal = NULL;
	bool verbose = false;
	const struct option options[] = {
	    OPT_STRING('o', "output", "DIR", &output, "write here, not to rewrite_profile"),
	    OPT_STRING('s', "scale", "FACTOR", &factor, "multiply by a number such as 3 or 2/3"),
	    OPT_FLAG(0, "explain", &pipeline->explain, "print the pipeline instead of running it"),
	    OPT_STRING('n', "normalize", "N", &normal, NULL),
	    OPT_FLAG('v', "verbose", &verbose, NULL),
	    OPT_END,
	};
	const struct program program = {"gcov-tool", "rewrite [options] tree",
					"Scale a tree of .gcda files.", options, DIALECT_POSIX};
	const struct operands trees = parse(&program, argv, pipeline, 1, 1);

	if (normal)
		die("--normalize is not supported; to give trees equal weight, use prof-scale "
		    "--total");
	read_tree(pipeline_add(pipeline, "prof-parse"), trees.words[0]);
	stage_string(pipeline_add(pipeline, "prof-scale"), "-w", factor);
	write_tree(pipeline, output);
}

static _Noreturn void
refuse_command(int argc, char *argv[])
{
	static const struct option options[] = {{'v', "version", .set = option_print_version},
						OPT_END};
	static const struct program program = {
	    "gcov-tool", "command [options] tree ...",
	    "Carry out gcov-tool's command line.\n"
	    "For a command's options, give it --help. The commands: merge rewrite",
	    options, DIALECT_COMMAND};
	const struct operands words = options_parse(&program, argc, argv);
	const struct span command = span_of(words.count ? words.words[0] : "");

	if (span_is(command, "overlap"))
		die("overlap is not supported; use prof-diff");
	if (span_is(command, "merge-stream"))
		die("merge-stream is not supported; prof-parse reads such a stream");
	misuse("expected a command: merge or rewrite");
}

int
tool_run(int argc, char *argv[])
{
	static struct pipeline pipeline;
	const struct span command = span_of(argc > 1 ? argv[1] : "");
	struct error error = {0};

	if (span_is(command, "merge"))
		add_merge(&pipeline, argv + 1);
	else if (span_is(command, "rewrite"))
		add_rewrite(&pipeline, argv + 1);
	else
		refuse_command(argc, argv);
	pipeline.directory = sibling_directory(argv[0], &pipeline.arena, &error);
	if (!pipeline.directory)
		die("%s", error.text);

	const int status = pipeline_run(&pipeline);

	pipeline_free(&pipeline);
	return status;
}
