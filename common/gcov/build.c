#include "gcov/build.h"

/* A version may end in a space, which a field cannot hold. */
enum { SPACE_IN_FIELD = '_' };

static bool
is_capital(char c)
{
	return c >= 'A' && c <= 'Z';
}

/*
 * Since GCC 5, a letter gives the tens of the release and a digit its units. Before that the first
 * digit was the release, as in the 408* that clang long wrote. The last character is the phase of
 * development.
 */
unsigned
gcov_release(uint32_t version)
{
	const char first = (char)(version >> 24), second = (char)(version >> 16);
	const char phase = (char)version;

	if (!is_digit(second) || !is_digit((char)(version >> 8)) ||
	    !(phase == '*' || phase == ' ' || is_capital((char)(phase & ~0x20))))
		return 0;
	if (is_capital(first))
		return (unsigned)((first - 'A') * 10 + second - '0');
	return is_digit(first) ? (unsigned)(first - '0') : 0;
}

struct gcov_build_name
gcov_build_name(struct gcov_build build)
{
	struct gcov_build_name name = {"....,........,........"};
	char digits[16];

	for (unsigned i = 0; i < 4; i++)
		name.text[i] = (char)(build.version >> (24 - 8 * i));
	if (name.text[3] == ' ')
		name.text[3] = SPACE_IN_FIELD;
	print_hex16(digits, (uint64_t)build.stamp << 32 | build.checksum);
	memcpy(name.text + 5, digits, 8);
	memcpy(name.text + 14, digits + 8, 8);
	return name;
}

bool
gcov_record_build(const struct record *record, struct gcov_build *build)
{
	const struct field *field = record_field(record, TAG_BUILD);
	struct span rest = field ? field->text : SPAN("");
	const struct span version = span_cut(&rest, ','), stamp_text = span_cut(&rest, ',');
	uint64_t stamp, checksum;

	if (version.len != 4 || !parse_hex(stamp_text, &stamp) || !parse_hex(rest, &checksum) ||
	    MAX(stamp, checksum) > UINT32_MAX)
		return false;
	*build =
	    (struct gcov_build){load32(version.ptr, true), (uint32_t)stamp, (uint32_t)checksum};
	if (version.ptr[3] == SPACE_IN_FIELD)
		build->version ^= SPACE_IN_FIELD ^ ' ';
	return gcov_release(build->version) != 0;
}

bool
gcov_split_name(struct span name, struct span *path, uint32_t *ident)
{
	const size_t colon = span_find_last(name, ':');
	uint64_t number;

	if (colon == SPAN_ABSENT || !parse_decimal(span_after(name, colon + 1), &number) ||
	    number > UINT32_MAX)
		return false;
	*path = (struct span){name.ptr, colon};
	*ident = (uint32_t)number;
	return true;
}
