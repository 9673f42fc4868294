#include "formats/perf/script-line.h"

/* perf prints an address in a column of this width. */
enum { ADDRESS_WIDTH = 16 };

bool
script_hex_parse(struct span text, uint64_t *value)
{
	span_skip(&text, SPAN("0x"));
	return parse_hex(text, value);
}

/*
 * The value of each hexadecimal digit plus 1, and 0 for other bytes. Digits and letters come at
 * random, so comparisons would often be mispredicted.
 */
static const uint8_t digit_values[UINT8_MAX + 1] = {
    ['0'] = 1, 2,  3,  4,  5,  6,	   7,  8,  9,  10, ['A'] = 11,
    12,	       13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};

/* Takes up to 16 hexadecimal digits, and returns their end. */
static inline const char *
take_digits(const char *at, const char *end, uint64_t *number)
{
	uint64_t value = 0;

	end = at + MIN(end - at, ADDRESS_WIDTH);
	for (unsigned digit; at < end && (digit = digit_values[(uint8_t)*at]); at++)
		value = (value << 4) + digit - 1;
	*number = value;
	return at;
}

/* Returns the index of the first word that is like "0xFROM/" or "0xFROM(", or else the length. */
static size_t
find_branches(struct span text)
{
	for (size_t i = 0; i + 3 < text.len; i++) {
		if (text.ptr[i] != '0' || (text.ptr[i + 1] | 0x20) != 'x' ||
		    (i && !is_blank(text.ptr[i - 1])))
			continue;

		size_t end = i + 2;

		while (end < text.len && hex_digit(text.ptr[end]) < 16)
			end++;
		if (end < text.len && (text.ptr[end] == '/' || text.ptr[end] == '('))
			return i;
	}
	return text.len;
}

/* Removes a final "(MODULE)". The parameters of a C++ function have no blank before them. */
static struct span
cut_module(struct span *text)
{
	if (!span_ends(*text, SPAN(")")))
		return SPAN("");
	for (size_t i = text->len - 1; i-- > 1;) {
		const struct span inside = {text->ptr + i + 1, text->len - i - 2};

		if (text->ptr[i] == '(' && is_blank(text->ptr[i - 1]) && inside.len &&
		    (inside.ptr[0] == '/' || inside.ptr[0] == '[' || span_is(inside, "inlined"))) {
			text->len = i - 1;
			return inside;
		}
	}
	return SPAN("");
}

static bool
is_time(struct span word)
{
	uint64_t number;

	word.len--; /* its colon */
	return parse_decimal(span_cut(&word, '.'), &number) && parse_decimal(word, &number);
}

/* Takes a word that is PID or PID/TID. */
static bool
note_pid(struct script_line *line, struct span word)
{
	uint64_t pid, tid;

	if (!parse_decimal(span_cut(&word, '/'), &pid) || pid > UINT32_MAX ||
	    (word.len && !parse_decimal(word, &tid)))
		return false;
	line->pid = (uint32_t)pid;
	line->has_pid = true;
	return true;
}

/*
 * Parses the words before the branches. A command, a period or a symbol may look like an address,
 * so the address is the last such word that fills its column. In text whose blanks were changed, it
 * is the first after the event, or else the last of the numbers that start the line.
 */
static void
parse_words(struct script_line *line, struct span text)
{
	bool is_leading = true; /* only numbers have come since the start, the time or the event */
	struct span number = SPAN(""); /* the last word that was taken for the address */

	for (struct span word = {text.ptr, 0}; text.len;) {
		const char *column = word.ptr + word.len;

		word = span_cut_word(&text);

		const bool fills_column = word.ptr + word.len - column >= ADDRESS_WIDTH;
		const bool is_before_time = !line->has_time && !line->event.len;
		uint64_t address;

		if (!word.len)
			break;
		if (span_starts(word, SPAN("PERF_RECORD_"))) {
			line->side_event =
			    span_between(word.ptr + strlen("PERF_RECORD_"), text.ptr + text.len);
			return;
		}
		if (word.ptr[word.len - 1] == ':' && !line->event.len && word.len > 1) {
			if (is_time(word)) {
				line->has_time = true;
				note_pid(line, number);
			} else {
				line->event = (struct span){word.ptr, word.len - 1};
			}
			line->has_address = line->is_padded = false;
			is_leading = true;
			number = SPAN("");
		} else if (script_hex_parse(word, &address) &&
			   (fills_column || (is_leading && !line->is_padded &&
					     !(line->event.len && line->has_address)))) {
			if (is_before_time)
				note_pid(line, number);
			line->address = address;
			line->has_address = true;
			line->is_padded = fills_column;
			number = word;
		} else if (is_before_time && note_pid(line, word)) {
			number = SPAN("");
		} else {
			is_leading = false;
		}
	}

	/* A line of numbers alone is no sentence from a log. */
	line->is_padded |= line->has_address && is_leading && !line->event.len;
}

/* A frame is a tab and an address, and then perhaps a symbol, which may hold anything. */
static bool
parse_frame(struct script_line *line, struct span text)
{
	const char *at = text.ptr, *end = at + text.len;

	while (at < end && is_blank(*at))
		at++;

	const char *digits = at;
	struct span rest = span_between(take_digits(at, end, &line->address), end);

	if (rest.ptr == digits ||
	    (rest.len && (!is_blank(*rest.ptr) || find_branches(rest) < rest.len)))
		return false;
	line->module = cut_module(&rest);
	line->has_address = true;
	return true;
}

enum script_line_kind
script_line_parse(struct script_line *line, struct span text)
{
	line->module = line->event = line->branches = line->side_event = SPAN("");
	line->has_address = line->has_pid = line->has_time = line->is_padded = false;
	if (!text.len || text.ptr[0] == '#')
		return SCRIPT_EMPTY;
	if (text.ptr[0] == '\t' && parse_frame(line, text))
		return SCRIPT_FRAME;
	if (text.len < ADDRESS_WIDTH && parse_decimal(text, &line->number))
		return SCRIPT_NUMBER;

	struct span words = {text.ptr, find_branches(text)};

	line->branches = span_after(text, words.len);
	words = span_trim_end(words);
	line->module = cut_module(&words);
	parse_words(line, words);
	if (line->side_event.len) {
		line->side_event = span_between(line->side_event.ptr, text.ptr + text.len);
		return SCRIPT_SIDE_EVENT;
	}
	return line->branches.len || line->has_time || line->is_padded ||
		       (line->has_address && line->module.len)
		   ? SCRIPT_SAMPLE
		   : SCRIPT_OTHER;
}

/* Takes "0xADDRESS" and any "(MODULE)". Returns NULL if they are not there. */
static inline const char *
take_address(const char *at, const char *end, uint64_t *address)
{
	if (at[0] != '0' || (at[1] | 0x20) != 'x')
		return NULL;

	const char *digits = at + 2;

	at = take_digits(digits, end, address);
	if (at == digits)
		return NULL;
	if (UNLIKELY(*at == '(')) {
		const size_t close = span_find(span_between(at, end), SPAN(")/"));

		return close == SPAN_ABSENT ? NULL : at + close + 1;
	}
	return at;
}

bool
script_branches_parse(struct span text, branch_list *branches, struct error *error)
{
	const char *end = text.ptr + text.len;

	for (const char *item = text.ptr; item < end;) {
		struct offset_pair branch;
		const char *at = take_address(item, end, &branch.from);

		at = at && *at == '/' ? take_address(at + 1, end, &branch.to) : NULL;
		if (!at || *at != '/')
			return fail(error, "expected a branch, 0xFROM/0xTO/FLAGS, found '%.*s'",
				    (int)MIN(end - item, 60), item);
		while ((unsigned char)*at > ' ')
			at++;
		if ((branch.from || branch.to) &&
		    !(at[-1] == 'H' && span_ends(span_between(item, at), SPAN("/SPEC_WRONG_PATH"))))
			*ARRAY_PUSH(*branches) = branch;
		for (item = at; item < end && is_blank(*item);)
			item++;
	}
	return true;
}
