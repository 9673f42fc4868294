/* What no real coverage comes near. prof-cov(1) states the same figures. */
#ifndef COVERAGE_LIMITS_H
#define COVERAGE_LIMITS_H

#include "base/bounds.h"

#define LIMIT_SOURCE_LINES (UINT32_C(1) << 26) /* of one source file */
#define LIMIT_PATH_BYTES (UINT32_C(1) << 15)   /* of a source file's name, as on Windows */
#define LIMIT_PATH_GROWTH UINT32_C(1024) /* bytes of paths for each stored byte of a file table */
#define LIMIT_UNIT_FILES (UINT32_C(1) << 20) /* sources of a unit, or file IDs of a function */
#define LIMIT_EXPRESSION_DEPTH (UINT32_C(1) << 17) /* a switch nests one for each of its cases */
#define LIMIT_CONDITIONS UINT32_C(32767)	   /* of one MC/DC decision, as in clang */

#endif
