/*
 * Reads perf's samples, from perf.data or from the text of perf script, and hands each to a visitor
 * with its addresses resolved to modules and file offsets.
 */
#ifndef FORMATS_PERF_RECORDING_H
#define FORMATS_PERF_RECORDING_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/map.h"
#include "io/source.h"

/* A file that was mapped, or one of the stand-ins in stream/address.h. */
struct perf_module {
	struct span name; /* as the stream spells it */
	/*
	 * Hexadecimal, or empty. If the recording comes through a pipe, this and the names of
	 * events may be known only at its end.
	 */
	struct span build_id;
	uint32_t number;		/* its index in the recording's modules */
	bool id_came_later;		/* its mapping had no build id */
	struct perf_module *next_build; /* another module of the same name */
};

struct perf_event {
	struct span name; /* empty if it is not known */
	uint16_t number;  /* its index in the recording's events */
	/* Only some kinds of branch were recorded, so the code between two is not a range. */
	bool skips_branches;
};

struct perf_address {
	const struct perf_module *module; /* never NULL */
	uint64_t offset;
};

struct perf_branch {
	struct perf_address from, to;
};

/* It is valid during the visit. Modules and events live as long as the recording. */
struct perf_sample {
	const struct perf_event *event;
	struct perf_address ip;
	const struct perf_address *stack;   /* the leaf, and then return addresses */
	const struct perf_branch *branches; /* the newest first */
	size_t depth, nbranches;	    /* either may be 0 */
	uint64_t repeats;		    /* how many equal samples it stands for */
};

/* Set visit and context, and leave the rest zeroed. */
struct recording {
	void (*visit)(void *context, const struct perf_sample *sample);
	/*
	 * If set, this is called when the error is about one bad record or line. It may clear the
	 * error and return true, and the reader then goes on.
	 */
	bool (*salvage)(void *context);
	void *context;
	bool is_done; /* a visitor may set this, to end the reading without an error */

	ARRAY(struct perf_module *) modules;
	ARRAY(struct perf_event *) events;
	uint64_t lost_samples;
	struct map modules_by_name;
	struct buf scratch;
	struct arena arena;
};

/* Reads a file of either form. Errors name the place, but not the file. */
bool recording_read(struct recording *recording, const char *path, struct error *error);

void recording_free(struct recording *recording);

/* The rest is for the readers in this folder. */

/* Whether a file that starts so is perf.data, or perf script's text. */
bool perf_data_sniff(struct span head);
bool perf_script_sniff(struct span head);

/*
 * These read an open source to its end. After damage they fail, having visited the samples before
 * it. Errors name the place, but not the file.
 */
bool perf_data_read(struct recording *recording, struct source *source, struct error *error);
bool perf_script_read(struct recording *recording, struct source *source, struct error *error);

/* Finds or adds a module. An empty build id finds only a module that was added with none. */
struct perf_module *recording_module(struct recording *recording, struct span path,
				     struct span build_id);

/* Returns the first module of that path, or NULL. */
struct perf_module *recording_find(struct recording *recording, struct span path);

/* Whether it is the kernel, or a file that the kernel has loaded. */
bool module_is_in_kernel(const struct perf_module *module);

/* Returns NULL if there are too many. */
struct perf_event *recording_add_event(struct recording *recording, struct error *error);

/* Returns a name as perf prints it, less the modifiers that do not change what is counted. */
struct span event_name(struct arena *arena, struct span printed);

/* Returns the digits of a build id that may have been padded with zeros to 20 bytes. */
struct span build_id_unpadded(struct span digits);

static inline bool
recording_salvage(const struct recording *recording)
{
	return recording->salvage && recording->salvage(recording->context);
}

#endif
