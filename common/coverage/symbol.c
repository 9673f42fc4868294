/* The Itanium C++ ABI and Rust's "v0" scheme define the mangled names that are read here. */
#include "coverage/symbol.h"

#include "base/hash.h"

enum { RUST_DEPTH_MAX = 200 };

struct span
symbol_without_file(struct span symbol)
{
	bool has_extension = false;

	/* Most symbols are long and have no file, which this finds out quickly. */
	if (!symbol.len || !memchr(symbol.ptr, '.', symbol.len))
		return symbol;
	for (size_t i = 0; i + 1 < symbol.len; i++) {
		const char c = symbol.ptr[i];

		has_extension |= c == '.';
		/* A demangled name has "::", and a path on Windows has a colon after its drive. */
		if (c == ':' && symbol.ptr[i + 1] == ':')
			break;
		if (has_extension && (c == ':' || c == ';'))
			return span_after(symbol, i + 1);
	}
	return symbol;
}

/* These two return NUL at the end. */
static char
peek(const struct span *rest)
{
	return *(rest->len ? rest->ptr : "");
}

static char
take(struct span *rest)
{
	const char c = peek(rest);

	*rest = span_after(*rest, rest->len != 0);
	return c;
}

static bool
take_if(struct span *rest, char wanted)
{
	return peek(rest) == wanted && take(rest);
}

static bool
is_lower(char c)
{
	return c >= 'a' && c <= 'z';
}

static size_t
take_number(struct span *rest)
{
	size_t number = 0;

	while (is_digit(peek(rest)))
		number = number * 10 + (size_t)(take(rest) - '0');
	return number;
}

static void
skip_bytes(struct span *rest, size_t count)
{
	*rest = span_after(*rest, MIN(count, rest->len));
}

/* Skips C++ types and template arguments, and the E that ends their list. */
static void
skip_cxx_list(struct span *rest)
{
	for (size_t depth = 1; depth && rest->len;) {
		if (is_digit(peek(rest))) {
			const size_t number = take_number(rest);
			/* A number is a name's length, unless it ends a literal such as Li5E. */
			const bool is_literal =
			    peek(rest) == 'E' && !(rest->len > 1 && is_lower(rest->ptr[1]));

			skip_bytes(rest, is_literal ? 1 : number);
			continue;
		}

		const char c = take(rest);

		if (strchr("STA", c) && !is_lower(peek(rest)))
			span_cut(rest, '_'); /* a substitution, a parameter or an array's size */
		else if (strchr("SDU", c))
			depth += strchr(c == 'D' ? "tT" : c == 'U' ? "l" : "", take(rest)) != NULL;
		else if (strchr("INXJFZ", c))
			depth++;
		else if (c == 'E')
			depth--;
	}
}

/* A local function's name is Z, the name and parameters of the outer one, E, and its own name. */
static uint64_t
cxx_stem(struct span rest)
{
	uint64_t stem = 0;
	size_t outer_functions = 0;
	bool is_nested = false, is_template = false;

	while (rest.len) {
		const char *start = rest.ptr;
		const char c = peek(&rest);
		bool ends_name = !is_nested && !strchr("ZNLS", c);
		const size_t length = is_digit(c) ? take_number(&rest) : 1;

		skip_bytes(&rest, length);
		outer_functions += c == 'Z';
		is_template |= c == 'I';
		if (c == 'N' || c == 'E') {
			is_nested = c == 'N';
			ends_name = c == 'E';
		} else if (c == 'I' || (c == 'U' && take_if(&rest, 'l'))) {
			skip_cxx_list(&rest);
			start = is_template ? rest.ptr : start;
			if (c == 'U')
				span_cut(&rest, '_'); /* the lambda's number */
		} else if (c == 'C' || c == 'D') {
			take(&rest);
			start = rest.ptr;
			stem += (uint64_t)c;
		} else if (is_lower(c) || c == 'S') {
			take(&rest); /* an operator, or a name in std */
		}
		stem = hash_span(stem, span_between(start, rest.ptr));
		if (!ends_name || (c != 'E' && strchr("IB", peek(&rest))))
			continue;
		/* The parameters tell overloads apart, but in a template they vary. */
		if (!outer_functions--)
			return is_template ? stem : hash_span(stem, rest);
		skip_cxx_list(&rest);
	}
	return stem;
}

static void
skip_rust_number(struct span *rest, char tag)
{
	if (take_if(rest, tag))
		span_cut(rest, '_');
}

/* A name has a number that tells it from its namesakes, a length and a text. */
static struct span
take_rust_name(struct span *rest)
{
	const char *start = rest->ptr;

	skip_rust_number(rest, 's');
	take_if(rest, 'u');
	if (!take_if(rest, '0')) {
		const size_t length = take_number(rest);

		take_if(rest, '_');
		skip_bytes(rest, length);
	}
	return span_between(start, rest->ptr);
}

/* Takes a path, a type or a generic argument. Of a path, it returns a hash of its own names. */
static uint64_t
take_rust_item(struct span *rest, unsigned depth) /* NOLINT(misc-no-recursion) */
{
	const char c = take(rest);
	uint64_t stem = 0;

	if (!c || is_lower(c) || depth++ == RUST_DEPTH_MAX)
		return 0;
	if (strchr("NI", c)) {
		skip_bytes(rest, c == 'N');
		stem = take_rust_item(rest, depth);
	}
	if (strchr("NC", c)) {
		const struct span name = take_rust_name(rest);

		return c == 'N' ? hash_span(stem, name) : 0;
	}
	/* Here may come the number of an impl, the lifetime of a reference, or bound lifetimes. */
	if (strchr("MX", c))
		skip_rust_number(rest, 's');
	else if (strchr("RQ", c))
		skip_rust_number(rest, 'L');
	else if (strchr("FD", c))
		skip_rust_number(rest, 'G');
	if (c == 'F') {
		take_if(rest, 'U');
		if (take_if(rest, 'K') && !take_if(rest, 'C'))
			take_rust_name(rest);
	}
	while (strchr("ITFD", c) && rest->len && !take_if(rest, 'E')) {
		if (c == 'D' && take_if(rest, 'p'))
			take_rust_name(rest);
		take_rust_item(rest, depth);
	}
	/* An impl has a path and a type, and one of a trait has the trait too. */
	for (int items = c == 'X' ? 3 : strchr("MY", c) ? 2 : !strchr("ITBLK", c); items; items--)
		take_rust_item(rest, depth);
	/* A reference to earlier text, a lifetime and a constant each end in a number. */
	if (strchr("BL", c) || (strchr("AK", c) && !take_if(rest, 'p')))
		span_cut(rest, '_');
	return stem;
}

bool
symbol_is_mangled(struct span symbol)
{
	symbol = symbol_without_file(symbol);
	return span_starts(symbol, SPAN("_Z")) || span_starts(symbol, SPAN("_RN")) ||
	       span_starts(symbol, SPAN("_RI"));
}

uint64_t
symbol_stem(struct span symbol)
{
	symbol = symbol_without_file(symbol);
	if (!symbol_is_mangled(symbol))
		return hash_span(0, symbol);

	struct span rest = span_after(symbol, 2);

	return symbol.ptr[1] == 'Z' ? cxx_stem(rest) : take_rust_item(&rest, 0);
}
