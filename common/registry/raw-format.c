/* The raw profile, which a running program writes. formats/raw/ describes its parts. */
#include "formats/raw/header.h"
#include "formats/shared/format.h"
#include "presum/presum.h"

const struct format format_raw = {
    .name = "raw",
    .families = FAMILY_BIT(FAMILY_INSTR),
    .sniff = raw_sniff,
    .read = presum_read_alone,
};
