/* Limits on input, far above what any real profile needs. prof(7) lists them under LIMITS. */
#ifndef BASE_BOUNDS_H
#define BASE_BOUNDS_H

#include <stdint.h>

#define LIMIT_NAME_BYTES (UINT32_C(1) << 20)
#define LIMIT_COUNTERS (UINT32_C(1) << 24)    /* of one function */
#define LIMIT_VALUE_SITES UINT32_C(65535)     /* of one kind in one function, as in raw files */
#define LIMIT_NESTING UINT32_C(1000)	      /* frames in an inline path or a context */
#define LIMIT_LINE_BYTES (UINT32_C(1) << 29)  /* of a stream */
#define LIMIT_INFLATED (UINT32_C(1) << 30)    /* bytes from one compressed section or file */
#define LIMIT_RAW_COUNTER (UINT64_C(1) << 56) /* two years of counting at 1 GHz */
#define LIMIT_RAW_SHARING 64 /* how many times its size a raw profile's records may claim */

#endif
