/* Loads and stores integers at any alignment, in either byte order. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool
host_is_big_endian(void)
{
	const uint16_t one = 1;
	uint8_t first;

	memcpy(&first, &one, 1);
	return first == 0;
}

static inline uint16_t
swap16(uint16_t v)
{
	return (uint16_t)(v << 8 | v >> 8);
}

static inline uint32_t
swap32(uint32_t v)
{
	return v << 24 | (v & 0xff00) << 8 | (v >> 8 & 0xff00) | v >> 24;
}

static inline uint64_t
swap64(uint64_t v)
{
#ifdef __GNUC__
	return __builtin_bswap64(v);
#else
	return (uint64_t)swap32((uint32_t)v) << 32 | swap32((uint32_t)(v >> 32));
#endif
}

static inline uint16_t
load16(const void *from, bool big_endian)
{
	uint16_t v;

	memcpy(&v, from, sizeof v);
	return big_endian == host_is_big_endian() ? v : swap16(v);
}

static inline uint32_t
load32(const void *from, bool big_endian)
{
	uint32_t v;

	memcpy(&v, from, sizeof v);
	return big_endian == host_is_big_endian() ? v : swap32(v);
}

static inline uint64_t
load64(const void *from, bool big_endian)
{
	uint64_t v;

	memcpy(&v, from, sizeof v);
	return big_endian == host_is_big_endian() ? v : swap64(v);
}

static inline uint16_t
load_le16(const void *from)
{
	return load16(from, false);
}

static inline uint32_t
load_le32(const void *from)
{
	return load32(from, false);
}

static inline uint64_t
load_le64(const void *from)
{
	return load64(from, false);
}

static inline void
store_le16(void *to, uint16_t v)
{
	v = host_is_big_endian() ? swap16(v) : v;
	memcpy(to, &v, sizeof v);
}

static inline void
store_le32(void *to, uint32_t v)
{
	v = host_is_big_endian() ? swap32(v) : v;
	memcpy(to, &v, sizeof v);
}

static inline void
store_le64(void *to, uint64_t v)
{
	v = host_is_big_endian() ? swap64(v) : v;
	memcpy(to, &v, sizeof v);
}

/* Returns how many bytes of padding bring size up to a multiple of 8. */
static inline unsigned
padding8(uint64_t size)
{
	return (unsigned)(-size & 7);
}

#endif
