/* Prints YAML scalars and entries exactly as LLVM does. */
#include "formats/shared/yaml.h"

static bool
has(const char *set, char c)
{
	return c && strchr(set, c);
}

static bool
needs_escapes(struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if ((span_bytes(text)[i] < ' ' && text.ptr[i] != '\t') ||
		    span_bytes(text)[i] >= 0x7f)
			return true;
	return false;
}

static bool
looks_like_another_type(struct span text)
{
	static const char *const words[] = {"null", "Null",  "NULL",  "true",  "True",
					    "TRUE", "false", "False", "FALSE", ".nan",
					    ".NaN", ".NAN",  ".inf",  ".Inf",  ".INF"};
	uint64_t number;

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (span_is(text, words[i]))
			return true;
	return parse_integer(text, &number) || parse_rounded(text, &number);
}

static bool
needs_quotes(struct span text)
{
	if (!text.len || has("-, \t", text.ptr[0]) || is_blank(text.ptr[text.len - 1]))
		return true;
	for (size_t i = 0; i < text.len; i++) {
		const char c = text.ptr[i], lower = (char)(c | 0x20);

		if (!is_digit(c) && !(lower >= 'a' && lower <= 'z') && !has("_-^., \t", c))
			return true;
	}
	return looks_like_another_type(text);
}

static void
put_escaped(struct buf *out, struct span text)
{
	buf_putc(out, '"');
	for (size_t i = 0; i < text.len; i++) {
		const uint8_t byte = span_bytes(text)[i];

		if (byte < ' ' || byte == 0x7f)
			buf_printf(out, "\\x%02X", byte);
		else
			buf_printf(out, "%s%c", has("\"\\", text.ptr[i]) ? "\\" : "", byte);
	}
	buf_putc(out, '"');
}

static void
put_quoted(struct buf *out, struct span text)
{
	buf_putc(out, '\'');
	for (size_t i = 0; i < text.len; i++)
		buf_fill(out, text.ptr[i], text.ptr[i] == '\'' ? 2 : 1);
	buf_putc(out, '\'');
}

void
yaml_put_string(struct buf *out, struct span text)
{
	if (needs_escapes(text))
		put_escaped(out, text);
	else if (needs_quotes(text))
		put_quoted(out, text);
	else
		buf_put(out, text);
}

void
yaml_put_key(struct buf *out, const char *lead, const char *key)
{
	const size_t width = 16, len = strlen(key);

	buf_puts(out, lead);
	buf_puts(out, key);
	buf_putc(out, ':');
	buf_fill(out, ' ', len < width ? width - len : 1);
}

void
yaml_put_number_entry(struct buf *out, const char *lead, const char *key, uint64_t value)
{
	yaml_put_key(out, lead, key);
	buf_decimal(out, value);
	buf_putc(out, '\n');
}

void
yaml_put_string_entry(struct buf *out, const char *lead, const char *key, struct span text)
{
	yaml_put_key(out, lead, key);
	yaml_put_string(out, text);
	buf_putc(out, '\n');
}
