/*
 * Sums many files before they become records, which costs far less than printing each file and
 * parsing it again. The result need not be whole: the next stage adds up whatever still repeats.
 *
 * Each family has a summer. A file goes to the first summer that takes it, and the
 * last one takes every file.
 */
#ifndef BATCH_BATCH_H
#define BATCH_BATCH_H

#include "batch/output.h"
#include "formats/shared/import.h"
#include "program/inputs.h"

enum { SUMMER_COUNT = 3 };

/* The caller sets the members before the blank line. It must not move once it is started. */
struct batch {
	const struct read_options *reading;
	unsigned threads;
	unsigned families;  /* those whose files may be summed, a FAMILY_BIT each */
	bool is_by_input;   /* keep each input apart */
	bool is_by_program; /* keep the coverage counters of each program apart */
	bool holds_back;    /* read writes a file's records by itself, once all of them are sound */
	/* Reads one file with the reader of its format, and deals with any error. */
	void (*read)(void *context, const struct input *input, struct sink sink,
		     struct tree_sink trees);
	/* Leaves out a file that is sound but cannot be added. */
	void (*skip)(void *context, const char *path, const struct error *error);
	void *context;

	struct batch_output output;
	size_t inputs;	   /* so far */
	bool may_hold;	   /* records may wait to be summed; only batch_add decides this */
	bool expects_more; /* a list of inputs is still arriving */
	void *sums[SUMMER_COUNT];
};

void batch_start(struct batch *batch, struct frame_output *frames);

/* Reads or holds these inputs. Their paths must last until the batch is finished. */
void batch_add(struct batch *batch, const struct input *inputs, size_t count, bool expects_more);

/* Writes all that is held, and frees it. The output's counts remain. */
void batch_finish(struct batch *batch);

/*
 * What a family provides to have its files summed. batch.c lists the summers. Each writes to the
 * batch's output whenever it likes, and names its sources there.
 */
struct summer {
	/* Returns the sums, which the other functions are given. */
	void *(*start)(struct batch *batch);

	/*
	 * Returns whether it takes the file, which it may read later. If the file then turns out to
	 * be of another format, or damaged, it calls batch_pass_on.
	 */
	bool (*take)(void *sums, const struct input *input);

	/* Reads the files taken so far, since their list has paused or ended. It may be NULL. */
	void (*catch_up)(void *sums);

	/* Reads and writes what is left, and frees the sums. */
	void (*finish)(void *sums);
};

extern const struct summer gcov_summer, instr_summer, sample_summer;

/* Offers a file to the summers after this one. */
void batch_pass_on(struct batch *batch, const struct summer *from, const struct input *input);

#endif
