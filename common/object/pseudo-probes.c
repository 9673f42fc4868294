/*
 * Reads two sections. .pseudo_probe_desc gives each function's GUID, checksum and name.
 * .pseudo_probe is a tree of scopes for each function, and a scope is:
 *
 *	the index of its call, unless it is a root
 *	its function's GUID, and its numbers of probes and of inlined scopes
 *	each probe: an index, a byte of flags, an address, and perhaps a discriminator
 *	each inlined scope
 */
#include "object/pseudo-probes.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/sort.h"
#include "codec/md5.h"

enum {
	PROBE_KIND = 0x0f, /* 0 is a block, and the others are calls */
	/* It is no probe, but names the symbol that the next address counts from. */
	PROBE_IS_SENTINEL = 0x20,
	PROBE_HAS_DISCRIMINATOR = 0x40,
	PROBE_IS_RELATIVE = 0x80, /* to the probe before it */
};

enum { SMALLEST_PROBE = 3, SMALLEST_SCOPE = 11 }; /* in bytes */

/*
 * A function's symbol. Static functions may share a name, and then they come in order of address.
 */
struct start {
	uint64_t address;
	struct start *namesake;
};

struct open_scope {
	const struct probe_scope *scope;
	size_t unread; /* of its inlined scopes */
};

struct probe_reader {
	struct pseudo_probes *probes;
	struct cursor in;
	struct map functions, starts; /* by GUID, which is the MD5 of a name */
	struct arena scratch;
	ARRAY(struct open_scope) open;
	ARRAY(struct keyed) placed;

	uint64_t address; /* of the last probe */
	bool is_placed;	  /* if not, the linker dropped the code, and address means nothing */
	bool has_absolute_addresses; /* as before LLVM 16, when they ran on from tree to tree */
	uint64_t root_guid;
	bool is_at_root_start;
};

bool
elf_has_pseudo_probes(const struct elf *elf)
{
	return elf_find_section(elf, ".pseudo_probe") &&
	       elf_find_section(elf, ".pseudo_probe_desc");
}

static void
read_functions(struct probe_reader *r, struct cursor in)
{
	while (cur_more(&in)) {
		const uint64_t guid = cur_u64(&in);
		struct probed_function function = {.checksum = cur_u64(&in)};

		function.name = cur_span(&in, cur_uleb(&in));
		if (function.name.len > LIMIT_NAME_BYTES)
			cur_error(&in, "a name is longer than the limit of %" PRIu32 " bytes",
				  LIMIT_NAME_BYTES);
		if (map_get_id(&r->functions, guid))
			continue;
		function.number = r->probes->function_count++;
		map_put_id(&r->functions, guid,
			   arena_copy(&r->probes->arena, &function, sizeof function));
	}
}

static void
index_symbols(struct probe_reader *r, const symbol_list *symbols)
{
	for (size_t i = symbols->len; i--;) {
		if (!symbols->items[i].is_function)
			continue;

		const uint64_t guid = md5_id(symbols->items[i].name);
		const struct start start = {symbols->items[i].address,
					    map_get_id(&r->starts, guid)};

		map_set_id(&r->starts, guid, arena_copy(&r->scratch, &start, sizeof start));
	}
}

static void
start_at_symbol(struct probe_reader *r, uint64_t guid)
{
	const struct start *start = map_get_id(&r->starts, guid);

	r->is_placed = start != NULL;
	r->address = start ? start->address : 0;
	if (start && start->namesake)
		map_set_id(&r->starts, guid, start->namesake);
}

static void
read_address(struct probe_reader *r, uint8_t flags)
{
	if (flags & PROBE_IS_RELATIVE) {
		if (r->is_at_root_start && !r->has_absolute_addresses)
			start_at_symbol(r, r->root_guid);
		r->address += (uint64_t)cur_sleb(&r->in);
	} else if (flags & PROBE_IS_SENTINEL) {
		start_at_symbol(r, cur_u64(&r->in));
	} else {
		r->address = cur_u64(&r->in);
		r->is_placed = r->has_absolute_addresses = true;
	}
	r->is_at_root_start = false;
}

static uint32_t
read_small(struct cursor *in)
{
	const uint64_t number = cur_uleb(in);

	if (number > UINT32_MAX)
		cur_error(in, "expected a number of 32 bits, found %" PRIu64, number);
	return (uint32_t)number;
}

static void
read_probes(struct probe_reader *r, struct probe_scope *scope, size_t count)
{
	struct pseudo_probe *probes = arena_array(&r->probes->arena, count, sizeof *probes);

	scope->probes = probes;
	for (size_t i = 0; i < count && cur_ok(&r->in); i++) {
		struct pseudo_probe *probe = &probes[scope->probe_count];
		const uint32_t index = read_small(&r->in);
		const uint8_t flags = cur_u8(&r->in);

		read_address(r, flags);
		scope->is_displaced |= (flags & PROBE_IS_SENTINEL) != 0;
		*probe = (struct pseudo_probe){
		    .address = r->address,
		    .scope = scope,
		    .index = index,
		    .discriminator = flags & PROBE_HAS_DISCRIMINATOR ? read_small(&r->in) : 0,
		    .is_call = (flags & PROBE_KIND) != 0};
		if (r->is_placed && !(flags & PROBE_IS_SENTINEL)) {
			*ARRAY_PUSH(r->placed) = (struct keyed){probe->address, probe};
			scope->probe_count++;
		}
	}
}

static void
read_scope(struct probe_reader *r, const struct probe_scope *caller)
{
	struct probe_scope *scope = arena_array(&r->probes->arena, 1, sizeof *scope);

	scope->call_index = caller ? read_small(&r->in) : 0;
	scope->caller = caller;

	const uint64_t guid = cur_u64(&r->in);
	const size_t probes = cur_backed(&r->in, cur_uleb(&r->in), SMALLEST_PROBE, "probes");
	const size_t inlined =
	    cur_backed(&r->in, cur_uleb(&r->in), SMALLEST_SCOPE, "inlined calls");

	scope->function = map_get_id(&r->functions, guid);
	scope->root = caller ? caller->root : scope;
	if (!scope->function)
		cur_error(&r->in, "function %016" PRIx64 " is not in .pseudo_probe_desc", guid);
	if (r->open.len == LIMIT_NESTING)
		cur_error(&r->in, "calls are inlined deeper than the limit of %" PRIu32,
			  LIMIT_NESTING);
	if (!caller) {
		r->root_guid = guid;
		r->is_at_root_start = true;
	}
	read_probes(r, scope, probes);
	*ARRAY_PUSH(r->open) = (struct open_scope){scope, inlined};
}

static void
read_tree(struct probe_reader *r)
{
	for (read_scope(r, NULL); r->open.len && cur_ok(&r->in);) {
		struct open_scope *innermost = &r->open.items[r->open.len - 1];

		if (innermost->unread--)
			read_scope(r, innermost->scope);
		else
			r->open.len--;
	}
}

bool
pseudo_probes_read(struct pseudo_probes *probes, const struct elf *elf, const symbol_list *symbols,
		   struct error *error)
{
	struct probe_reader r = {.probes = probes};

	read_functions(&r,
		       elf_read_section(elf, elf_find_section(elf, ".pseudo_probe_desc"), error));
	index_symbols(&r, symbols);
	r.in = elf_read_section(elf, elf_find_section(elf, ".pseudo_probe"), error);
	while (cur_more(&r.in))
		read_tree(&r);
	sort_keyed(r.placed.items, r.placed.len);
	for (size_t i = 0; i < r.placed.len && !failed(error); i++)
		*ARRAY_PUSH(probes->by_address) = r.placed.items[i].item;
	map_free(&r.functions);
	map_free(&r.starts);
	arena_free(&r.scratch);
	free(r.open.items);
	free(r.placed.items);
	return !failed(error);
}

size_t
pseudo_probes_from(const struct pseudo_probes *probes, uint64_t address)
{
	size_t low = 0;

	for (size_t high = probes->by_address.len; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (probes->by_address.items[middle]->address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct pseudo_probe *
call_probe_at(const struct pseudo_probes *probes, uint64_t address)
{
	for (size_t i = pseudo_probes_from(probes, address);
	     i < probes->by_address.len && probes->by_address.items[i]->address == address; i++)
		if (probes->by_address.items[i]->is_call)
			return probes->by_address.items[i];
	return NULL;
}

void
pseudo_probes_free(struct pseudo_probes *probes)
{
	free(probes->by_address.items);
	arena_free(&probes->arena);
}
