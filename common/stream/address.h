/*
 * The keys of address records. A record's name is a module, which is a program, a library or the
 * kernel, and its key has hexadecimal offsets in that module's file:
 *
 *	ip      11a40
 *	range   11a40-11a7c     both ends are included
 *	branch  11a7c-12000     the target is in the module; a source outside it is 0
 *	stack   11a40,11f03,/lib/libc.so.6+2a1c9@BUILDID,2a28b
 *
 * A stack has the sampled instruction first, and then return addresses. A frame that names no
 * module is in that of the frame before.
 */
#ifndef STREAM_ADDRESS_H
#define STREAM_ADDRESS_H

#include "stream/record.h"

/* The kernel's name goes on with the symbol that its offsets are from: _text or _stext. */
#define MODULE_KERNEL "[kernel.kallsyms]"
/* Addresses in no mapping. The offset is the address. */
#define MODULE_UNKNOWN "[unknown]"

/* Inputs that name no module: perf script without mmap events, and LLVM's and autofdo's ranges. */
#define MODULE_LINK_ADDRESSES "[link-addresses]"
#define MODULE_TEXT_OFFSETS "[text-offsets]"
#define MODULE_FILE_OFFSETS "[file-offsets]"

/* The keys of lost facts, whose times field is the number. */
#define LOST_SAMPLES "samples" /* the kernel had no room for them */
#define LOST_RANGES "ranges"   /* they ran backward, or from one module into another */

/* Writes at most 16 digits and no NUL, and returns their end. */
char *print_offset(char *to, uint64_t offset);
void buf_offset(struct buf *out, uint64_t offset);

struct offset_pair {
	uint64_t from, to;
};

/* The offsets of a range or a branch. For an ip record, both are its offset. */
struct offset_pair address_offsets(const struct record *record);

/*
 * Walks a stack record, or an ip record as a stack of one frame:
 *
 *	for (struct stack_frame frame = stack_start(record); stack_next(&frame);)
 */
struct stack_frame {
	struct span module;   /* as the stream spells names */
	struct span build_id; /* hexadecimal, or empty */
	uint64_t offset;
	struct span callers; /* the rest of the key */
};

struct stack_frame stack_start(const struct record *record);
bool stack_next(struct stack_frame *frame);

#endif
