/* Scales, prints and parses 64-bit counts. */
#include "base/number.h"

#include "base/bytes.h"

static const uint64_t powers_of_ten[DECIMAL_MAX] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

/* Long division of high:low, where high < divisor so that the quotient fits. */
static uint64_t
divide_wide(uint64_t high, uint64_t low, uint64_t divisor)
{
	if (high == 0)
		return low / divisor;
	for (int bit = 0; bit < 64; bit++) {
		bool carry = high >> 63;

		high = high << 1 | low >> 63;
		low <<= 1;
		if (carry || high >= divisor) {
			high -= divisor;
			low |= 1;
		}
	}
	return low;
}

static uint64_t
scale_with_bias(uint64_t value, struct ratio factor, uint64_t bias)
{
	uint64_t high, low = multiply_wide(value, factor.numerator, &high) + bias;

	high += low < bias;
	return high >= factor.denominator ? UINT64_MAX : divide_wide(high, low, factor.denominator);
}

uint64_t
scale_down(uint64_t value, struct ratio factor)
{
	return scale_with_bias(value, factor, 0);
}

uint64_t
scale_nearest(uint64_t value, struct ratio factor)
{
	if (factor.denominator == 1)
		return saturating_mul(value, factor.numerator);
	return scale_with_bias(value, factor, factor.denominator / 2);
}

char *
print_long_decimal(char *to, uint64_t value)
{
	static const char pairs[] = "00010203040506070809101112131415161718192021222324"
				    "25262728293031323334353637383940414243444546474849"
				    "50515253545556575859606162636465666768697071727374"
				    "75767778798081828384858687888990919293949596979899";

	if (value - 10 < 90)
		return (char *)memcpy(to, pairs + value * 2, 2) + 2;

	/* 1233/4096 is just above log10(2). */
	unsigned digits = (highest_bit(value | 1) + 1) * 1233 >> 12;
	char *end = to + digits + ((value | 1) >= powers_of_ten[digits]), *at = end;

	for (; value >= 100; value /= 100) {
		at -= 2;
		memcpy(at, pairs + value % 100 * 2, 2);
	}
	if (value >= 10)
		memcpy(to, pairs + value * 2, 2);
	else
		*to = (char)('0' + value);
	return end;
}

/* Turns eight bytes, each from 0 to 15, into hexadecimal digits. */
static inline uint64_t
digits_of_nibbles(uint64_t nibbles)
{
	const uint64_t ones = UINT64_C(0x0101010101010101);

	return nibbles + '0' * ones + ((nibbles + 6 * ones) >> 4 & ones) * ('a' - '9' - 1);
}

/* Spreads eight nibbles over eight bytes, and turns them all into digits at once. */
static inline void
print_hex8(char *to, uint64_t value)
{
	const uint64_t ones = UINT64_C(0x0101010101010101);

	value = (value | value << 16) & UINT64_C(0x0000ffff0000ffff);
	value = (value | value << 8) & UINT64_C(0x00ff00ff00ff00ff);
	value = (value | value << 4) & 15 * ones;
	store_le64(to, swap64(digits_of_nibbles(value)));
}

char *
print_hex16(char *to, uint64_t value)
{
	print_hex8(to, value >> 32);
	print_hex8(to + 8, value & UINT32_MAX);
	return to + 16;
}

/*
 * Decodes eight lower-case digits without branches, which the digits of a hash would mispredict. It
 * sets bits in *wrong if they are anything else.
 */
static inline uint64_t
decode_hex8(const char *from, uint64_t *wrong)
{
	const uint64_t ones = UINT64_C(0x0101010101010101), text = load64(from, true);
	uint64_t value = ((text & 15 * ones) + (text >> 6 & ones) * 9) & 15 * ones;

	*wrong |= text ^ digits_of_nibbles(value);
	value = (value | value >> 4) & UINT64_C(0x00ff00ff00ff00ff);
	value = (value | value >> 8) & UINT64_C(0x0000ffff0000ffff);
	return (value | value >> 16) & UINT32_MAX;
}

static bool
parse_hex16(const char *from, uint64_t *value)
{
	uint64_t wrong = 0;
	const uint64_t high = decode_hex8(from, &wrong);

	*value = high << 32 | decode_hex8(from + 8, &wrong);
	return !wrong;
}

static inline bool
parse_in_base(struct span text, unsigned base, uint64_t *value)
{
	uint64_t result = 0;

	for (size_t i = 0; i < text.len; i++) {
		uint64_t digit = hex_digit(text.ptr[i]), high;

		result = multiply_wide(result, base, &high) + digit;
		if (digit >= base || high || result < digit)
			return false;
	}
	*value = result;
	return text.len > 0;
}

bool
parse_decimal(struct span text, uint64_t *value)
{
	return parse_in_base(text, 10, value);
}

bool
parse_hex(struct span text, uint64_t *value)
{
	return (text.len == 16 && parse_hex16(text.ptr, value)) || parse_in_base(text, 16, value);
}

bool
parse_integer(struct span text, uint64_t *value)
{
	if (text.len < 2 || text.ptr[0] != '0')
		return parse_decimal(text, value);
	switch (text.ptr[1] | 0x20) {
	case 'x':
		return parse_hex(span_after(text, 2), value);
	case 'b':
		return parse_in_base(span_after(text, 2), 2, value);
	case 'o':
		return parse_in_base(span_after(text, 2), 8, value);
	default:
		return parse_in_base(text, 8, value);
	}
}

/* A decimal fraction: digits times ten to the exponent. */
struct scientific {
	uint64_t digits;
	int64_t exponent;
};

static bool
parse_exponent(struct span text, int64_t *exponent)
{
	uint64_t size;

	if (!span_skip(&text, SPAN("e")) && !span_skip(&text, SPAN("E")))
		return false;

	bool negative = span_skip(&text, SPAN("-"));

	if (!negative)
		span_skip(&text, SPAN("+"));
	if (!parse_decimal(text, &size) || size > INT32_MAX)
		return false;
	*exponent += negative ? -(int64_t)size : (int64_t)size;
	return true;
}

/*
 * Parses a number such as 1.5e3. strtod keeps only 53 bits, which would change large counts. Digits
 * beyond 64 bits are dropped.
 */
static bool
parse_scientific(struct span text, struct scientific *number)
{
	bool in_fraction = false, any_digit = false, full = false;

	*number = (struct scientific){0};
	for (; text.len; text = span_after(text, 1)) {
		if (*text.ptr == '.' && !in_fraction) {
			in_fraction = true;
			continue;
		}
		if (!is_digit(*text.ptr))
			break;

		unsigned digit = hex_digit(*text.ptr);

		any_digit = true;
		full = full || number->digits > (UINT64_MAX - digit) / 10;
		if (!full)
			number->digits = number->digits * 10 + digit;
		number->exponent += (int)full - (int)in_fraction;
	}
	if (!any_digit || (text.len && !parse_exponent(text, &number->exponent)))
		return false;
	/* A digit that did not fit stands before the point, so the number is 2^64 or more. */
	if (full && number->exponent > 0)
		number->digits = UINT64_MAX;
	return true;
}

static struct ratio
as_ratio(struct scientific number)
{
	for (; number.exponent <= -DECIMAL_MAX && number.digits; number.exponent++)
		number.digits /= 10;
	if (number.digits == 0)
		return (struct ratio){0, 1};
	if (number.exponent < 0)
		return (struct ratio){number.digits, powers_of_ten[MIN(-number.exponent, 19)]};
	if (number.exponent >= DECIMAL_MAX)
		return (struct ratio){UINT64_MAX, 1};
	return (struct ratio){saturating_mul(number.digits, powers_of_ten[number.exponent]), 1};
}

bool
parse_rounded(struct span text, uint64_t *value)
{
	struct scientific number;

	if (!parse_scientific(text, &number))
		return false;
	*value = scale_nearest(1, as_ratio(number));
	return true;
}

bool
parse_ratio(struct span text, struct ratio *value)
{
	struct scientific number;

	if (parse_scientific(text, &number)) {
		*value = as_ratio(number);
		return true;
	}
	return parse_decimal(span_cut(&text, '/'), &value->numerator) &&
	       parse_decimal(text, &value->denominator) && value->denominator != 0;
}
