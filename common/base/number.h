/* 64-bit counts: arithmetic that cannot wrap, and their decimal and hexadecimal text. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/span.h"

enum { DECIMAL_MAX = 20 }; /* digits in a uint64_t */

static inline uint64_t
saturating_add(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t
saturating_sub(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* The low half of a * b; the high half goes to *high. */
static inline uint64_t
multiply_wide(uint64_t a, uint64_t b, uint64_t *high)
{
#ifdef __SIZEOF_INT128__
	__extension__ unsigned __int128 product = (unsigned __int128)a * b;

	*high = (uint64_t)(product >> 64);
	return (uint64_t)product;
#else
	uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
	uint64_t cross = a1 * b0 + (a0 * b0 >> 32), middle = a0 * b1 + (uint32_t)cross;

	*high = a1 * b1 + (cross >> 32) + (middle >> 32);
	return a * b;
#endif
}

static inline uint64_t
saturating_mul(uint64_t a, uint64_t b)
{
	uint64_t high, low = multiply_wide(a, b, &high);

	return high ? UINT64_MAX : low;
}

/* An exact factor, so that scaling gives the same counts on every machine. */
struct ratio {
	uint64_t numerator, denominator;
};

/* These return value * factor, saturated. One rounds down; the other to the nearest, halves up. */
uint64_t scale_down(uint64_t value, struct ratio factor);
uint64_t scale_nearest(uint64_t value, struct ratio factor);

char *print_long_decimal(char *to, uint64_t value);

/* These write no NUL, and return the end. */
static inline char *
print_decimal(char *to, uint64_t value)
{
	if (value >= 10)
		return print_long_decimal(to, value);
	*to = (char)('0' + value);
	return to + 1;
}

char *print_hex16(char *to, uint64_t value);

/* The number of digits that print_decimal writes. */
static inline size_t
decimal_width(uint64_t value)
{
	char digits[DECIMAL_MAX];

	return (size_t)(print_decimal(digits, value) - digits);
}

/* These parse the whole of text. They fail on any extra character, and on overflow. */
bool parse_decimal(struct span text, uint64_t *value);
bool parse_hex(struct span text, uint64_t *value);
bool parse_integer(struct span text, uint64_t *value);	 /* decimal, or 0x, 0b, 0o, 0 prefixed */
bool parse_ratio(struct span text, struct ratio *value); /* 3, 0.25, 1e-3 or 2/3 */

/* Also accepts forms like 12.5 and 6e+10, and rounds. A number that is too large saturates. */
bool parse_rounded(struct span text, uint64_t *value);

/* Returns the value of a hexadecimal digit in either case, or 16 for any other byte. */
static inline unsigned
hex_digit(char c)
{
	unsigned byte = (unsigned char)c, letter = (byte | 0x20) - 'a';

	return byte - '0' < 10 ? byte - '0' : letter < 6 ? letter + 10 : 16;
}

#endif
