/* Turns a binary's sums into records. */
#ifndef FORMATS_RAW_EMIT_H
#define FORMATS_RAW_EMIT_H

#include "formats/raw/sums.h"

enum emit_order {
	EMIT_AS_STORED,
	EMIT_SORTED,   /* in canonical order, which saves prof-merge a sort */
	EMIT_WHAT_RAN, /* as stored, without the functions whose counters are all 0 */
};

/* Emits the format record, the binary ids, the vtable names and a record for each function. */
void raw_sums_emit(struct raw_sums *sums, const struct raw_layout *layout, enum emit_order order,
		   const struct import *import);

#endif
