/* From the sums of a layout to records. */
#ifndef PRESUM_PUT_H
#define PRESUM_PUT_H

#include "presum/sums.h"

enum put_order {
	PUT_AS_STORED,
	PUT_SORTED, /* as the canonical stream is, which spares prof-merge an index and a sort */
};

/* Puts the format, the facts, and a record for each function. */
void raw_sums_put(struct raw_sums *sums, const struct raw_layout *layout, enum put_order order,
		  const struct import *import);

#endif
