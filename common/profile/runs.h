/* Streams in canonical order, merged a few at a time in constant memory, as sort(1) does. */
#ifndef PROFILE_RUNS_H
#define PROFILE_RUNS_H

#include "profile/table.h"
#include "stream/reader.h"
#include "stream/writer.h"

/* A named stream, or a temporary file. */
struct run {
	char *path;
	int fd;
	unsigned level; /* how many merges made it */
};

/* What a merge of runs does with their records. Each fails by setting the error. */
struct run_visitor {
	/* Sees each record as it is read from a named stream, with that stream's path. */
	bool (*check)(void *context, struct record *record, const char *path, struct error *error);
	/* Takes the records of one identity, older runs first; then end_group is called. */
	void (*add)(void *context, struct record *record, const char *path);
	bool (*end_group)(void *context, struct output *out, struct error *error);
	void *context;
};

/* Starts zeroed, but for the rules and the visitor. */
struct runs {
	struct reader_rules rules; /* for named streams */
	struct run_visitor visitor;
	ARRAY(struct run) list; /* oldest first */
};

/* Starts a temporary run, for the caller to write in canonical order. */
bool runs_begin(struct runs *runs, struct output *out, struct error *error);

/* These two may merge some runs into one, so that few are open at a time. */
bool runs_end(struct runs *runs, struct output *out, struct error *error);
bool runs_add_path(struct runs *runs, char *path, struct error *error);

/* Passes every record of every temporary run to the sink, in no useful order. */
bool runs_scan(const struct runs *runs, struct sink sink, struct error *error);

/* Merges all that are left. In this last merge, end_group gets no output. */
bool runs_finish(struct runs *runs, struct error *error);

void runs_free(struct runs *runs);

#endif
