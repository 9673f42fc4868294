/* The input as a file of remarks, in any encoding, replayed on the frames of t/data/replay. */
#include <unistd.h>

#include "../../filters/prof-inline/decide.h"
#include "fuzz.h"
#include "samples/emit.h"
#include "samples/merge.h"

static struct profile profile;
static struct trees trees;
static char path[] = "remarks.XXXXXX";
static int fd;

static void
remove_file(void)
{
	unlink(path);
}

int
LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	char *stream = getenv("PROF_FUZZ_STREAM");
	struct error error = {0};
	struct reader reader;

	(void)argc;
	(void)argv;
	if (!stream)
		misuse("PROF_FUZZ_STREAM is not set");
	reader_init(&reader, &stream, 1, (struct reader_rules){0}, &error);
	if (!profile_read_trees(&profile, &trees, SHAPES_ALL, &reader))
		die("%s", error.text);
	reader_free(&reader);
	if ((fd = mkstemp(path)) < 0)
		die("cannot make a file in this directory");
	return atexit(remove_file);
}

static void
replay(struct policy *policy)
{
	struct trees decided = {0};
	struct frame_output frames = {.out = policy->log};

	decide_inlining(&decided, &trees, policy);
	remarks_report_unused(&policy->remarks, true);
	trees_write(&decided, &frames);
	trees_free(&decided);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	uint64_t dice = checksum_crc32((struct span){(const char *)data, size});
	struct output log = {0};
	struct policy policy = {.log = &log};
	struct error error = {0};

	if (pwrite(fd, data, size, 0) != (ssize_t)size || ftruncate(fd, (off_t)size) != 0)
		die("cannot write %s", path);
	policy.scope = (int)choose(&dice, SCOPE_MODULE + 1);
	policy.fallback = (int)choose(&dice, FALLBACK_NEVER + 1);
	policy.entry_only = one_in(&dice, 4);
	if (remarks_read(&policy.remarks, path, (int)choose(&dice, 4), &error))
		replay(&policy);
	remarks_free(&policy.remarks);
	output_discard(&log);
	return 0;
}
