/*
 * A program or library that was sampled: its functions, their instructions, and how often each ran.
 * A function is decoded only when an address in it is first looked up. All addresses are as linked.
 */
#ifndef PROF_SYMBOLIZE_MODULE_H
#define PROF_SYMBOLIZE_MODULE_H

#include "object/binaries.h"
#include "object/instruction.h"
#include "object/landing-pads.h"
#include "object/symbolize.h"
#include "object/symbols.h"
#include "stream/name-pool.h"

/* The address that stands for any in another module. */
#define ELSEWHERE UINT64_C(0)

struct function {
	struct span name; /* as its callers know it; pooled, and spelled as in the stream */
	uint64_t entry;
	const struct code_range *pieces; /* by address; a compiler may move the cold code away */
	size_t piece_count;
	struct instruction *instructions; /* of all the pieces, by address */
	uint64_t *counts;		  /* how often each instruction ran */
	size_t instruction_count;
	uint64_t samples;    /* those that count as FATE_USED */
	bool has_debug_info; /* without it, only the symbol table knows the function */
	bool has_only_lines; /* its lines are known, but not the line of its declaration */
	bool is_from_gcc;
	bool numbers_copies; /* its discriminators number the copies of a line, as in GCC 16 */
	bool has_run;	     /* it belongs in the profile, so its counts of 0 mean cold code */
	bool is_in_profile;  /* its counts have been added to the trees */
};

/* One instruction. If function is NULL, none starts at the address that was looked up. */
struct site {
	struct function *function;
	size_t index;
};

struct sampled_address {
	uint64_t address, count;
};

/* A branch that was taken, or a run of instructions that includes both its ends. */
struct address_pair {
	uint64_t from, to, count;
};

/* The sampled address, and then the return addresses. */
struct call_stack {
	const uint64_t *addresses;
	size_t depth;
	uint64_t count;
};

/* Set the first four members, zero the rest, and call module_open. */
struct module {
	struct binary *code;
	struct binary *debug; /* perhaps the same file; NULL if there is no debug information */
	struct name_pool *names;
	struct error *error; /* a failure sticks here, and later look-ups find nothing */

	symbol_list symbols;
	struct landing_pads landing_pads;
	bool has_fs_discriminators;
	bool patches_itself;	 /* it is Linux, which rewrites some of its code as it runs */
	bool is_matched_by_name; /* a recording had no build id for it */
	ARRAY(struct function *) functions; /* those decoded so far, in that order */

	/* What the recording holds, in any order. An address may be listed more than once. */
	ARRAY(struct sampled_address) samples;
	ARRAY(struct address_pair) ranges, branches;
	ARRAY(struct call_stack) stacks;
	/* How many times as many samples a good estimate needs. Over 1, the profile is partial. */
	unsigned shortfall;
	uint64_t unprobed_samples; /* those that a profile of probes has no place for */

	struct map functions_by_origin;
	struct arena arena;
};

bool module_open(struct module *module);

/* Returns whether all went well, and otherwise makes sure that the error names the file. */
bool module_check(const struct module *module);
bool fail_without_debug_info(const struct module *module);

/* Gives back nearly all its memory. Nothing may be looked up in it afterwards. */
void module_set_aside(struct module *module);
void module_free(struct module *module);

/* The bytes from an address to the end of its segment. They are empty if the file has none. */
struct span module_bytes_at(const struct module *module, uint64_t address);

/* The first symbol of that name, or NULL. */
const struct elf_symbol *module_find_symbol(const struct module *module, struct span name);

/* The function that has code at an address, or NULL. For ELSEWHERE, module may be NULL too. */
struct function *module_function_at(struct module *module, uint64_t address);

struct site module_site(struct module *module, uint64_t address);

/* The function with debug information whose entry is at an address, or NULL. */
struct function *module_callee(struct module *module, uint64_t address);

/*
 * Sets has_run for each function that has the name of one which has run. A profile cannot tell them
 * apart, and llvm-profgen gives the places of both a count.
 */
void module_mark_namesakes(struct module *module);

/* The index of the last instruction that starts at or before an address of the function. */
size_t function_index_of(const struct function *function, uint64_t address);

/* The index of the instruction that starts exactly at an address, or NO_INSTRUCTION. */
size_t function_index_at(const struct function *function, uint64_t address);
#define NO_INSTRUCTION SIZE_MAX

static inline const struct instruction *
site_instruction(struct site site)
{
	return &site.function->instructions[site.index];
}

/* Whether the processor can have run straight from one instruction to the other. */
bool runs_straight(const struct module *module, struct site first, struct site last);

#endif
