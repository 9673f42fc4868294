/* The binaries that the user gave, and which of them each module of a recording is. */
#ifndef PROF_SYMBOLIZE_CATALOG_H
#define PROF_SYMBOLIZE_CATALOG_H

#include "module.h"
#include "program/inputs.h"

#define NO_MAPPINGS \
	"the text has no mappings; give perf.data itself, or run perf script --show-mmap-events"

struct given_binary {
	struct binary *binary;
	struct span real_path; /* with links followed, as the kernel names a mapped file */
	bool is_operand;       /* and not just found in a directory */
	struct module *module; /* once a recording has it */
};

/* One build of a module, as a recording names it. */
struct recorded_module {
	struct span path;      /* raw */
	struct span build_id;  /* in hexadecimal; empty if the recording has none */
	struct module *module; /* NULL if its binary was not given */
	/* If there is no module, this may be a binary that has its name but another build id. */
	const struct given_binary *other_build;
	bool has_file_offsets; /* if not, its offsets count from base */
	uint64_t base;
	uint64_t samples; /* for the caller to count */
};

/* Set the first two members, and zero the rest. */
struct catalog {
	struct binaries *binaries;
	struct error *error;

	struct name_pool names; /* of the functions of all modules */
	ARRAY(struct given_binary) given;
	ARRAY(struct recorded_module *) recorded;
	ARRAY(struct module *) modules; /* in the order in which the recording has them */
	struct map recorded_by_name;
	struct arena arena;
};

/* Opens the binaries that the operands name, and those under the directories among them. */
bool catalog_open(struct catalog *catalog, struct operands operands);

/* Returns the same entry each time. It is never NULL, but has no module after a failure. */
struct recorded_module *catalog_find(struct catalog *catalog, struct span path,
				     struct span build_id);

/* The module of a binary, which is opened on first use; or NULL after a failure. */
struct module *catalog_module(struct catalog *catalog, struct given_binary *given);

/* Turns an offset of a module that has a binary into an address as linked, or ELSEWHERE. */
uint64_t link_address(const struct recorded_module *recorded, uint64_t offset);

/* Call it once the samples are counted. It fails if the binaries are not the recorded ones. */
bool catalog_check(const struct catalog *catalog);

void catalog_free(struct catalog *catalog);

#endif
