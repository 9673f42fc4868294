/* What the stand-ins for llvm-profgen, create_llvm_prof and create_gcov share. */
#ifndef PROF_LLVM_CONVERTER_H
#define PROF_LLVM_CONVERTER_H

#include "commands.h"

/* An option of the original program that is not carried out, and what to do instead. */
struct refusal {
	const char *name; /* one that ends in "_" stands for all that start so; NULL ends a table */
	const char *advice;
};

/* Exits if the command line has one of these options. */
void refuse_options(const struct refusal *refusals, char *const argv[]);

/* Parses a command line that has no operands. The first word names the program or subcommand. */
void converter_parse(const char *name, const char *synopsis, const char *purpose,
		     const struct option *options, int argc, char *argv[]);

/* Exits if the output is the recording, which the last stage cannot know. */
void guard_recording(const char *recording, const char *output);

/* Adds the stage that reads a recording, unless that is NULL, and then returns prof-symbolize's. */
struct stage *add_symbolize(struct pipeline *pipeline, const char *recording);

/* Adds the stage that writes the profile, and returns it. */
struct stage *add_writer(struct pipeline *pipeline, const char *type, const char *output);

#endif
