/*
 * The pseudo-probes of a program built with -fpseudo-probe-for-profiling. A probe marks a block or
 * a call of the unoptimised function, and is listed once for each place where that code ended up.
 */
#ifndef OBJECT_PSEUDO_PROBES_H
#define OBJECT_PSEUDO_PROBES_H

#include "base/arena.h"
#include "base/map.h"
#include "object/symbols.h"

/* The index of the block that a function starts with. */
enum { ENTRY_PROBE = 1 };

struct probed_function {
	struct span name;  /* raw; valid until the ELF file is closed */
	uint64_t checksum; /* of its control flow, by which the compiler tells a stale profile */
	size_t number;	   /* they are numbered from 0 */
};

/* One copy of a function's code: the function itself, or one place where it was inlined. */
struct probe_scope {
	const struct probed_function *function;
	const struct probe_scope *caller; /* the scope that it was inlined into, or NULL */
	const struct probe_scope *root;
	const struct pseudo_probe *probes;
	size_t probe_count;
	uint32_t call_index; /* of the call's probe in the caller, or 0 if the compiler lost it */
	/* Of a root: its code is under another symbol, as a cold part, or inlined by an unknown
	 * call. */
	bool is_displaced;
};

struct pseudo_probe {
	uint64_t address;
	const struct probe_scope *scope;
	uint32_t index, discriminator;
	bool is_call;
};

/* Starts zeroed. */
struct pseudo_probes {
	ARRAY(const struct pseudo_probe *) by_address;
	size_t function_count;
	struct arena arena;
};

bool elf_has_pseudo_probes(const struct elf *elf);

/*
 * Reads the probes of all functions that have a symbol, since their addresses count from those.
 * Scopes are nested no deeper than LIMIT_NESTING. Free the probes even after a failure.
 */
bool pseudo_probes_read(struct pseudo_probes *probes, const struct elf *elf,
			const symbol_list *symbols, struct error *error);

/* Returns the position in by_address of the first probe at or after an address. */
size_t pseudo_probes_from(const struct pseudo_probes *probes, uint64_t address);

/* The probe of the call instruction at an address. It is NULL where calls were merged. */
const struct pseudo_probe *call_probe_at(const struct pseudo_probes *probes, uint64_t address);

void pseudo_probes_free(struct pseudo_probes *probes);

#endif
