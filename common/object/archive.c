/* The members of ar archives: GNU, BSD and Windows ones, and thin ones, which only name files. */
#include "base/buf.h"
#include "io/mapping.h"
#include "object/sections-private.h"

#define MAGIC "!<arch>\n"
#define MAGIC_THIN "!<thin>\n"

enum { NAME_BYTES = 16, SIZE_BYTES = 10, UNUSED_BYTES = 32, LONGEST_NAME = 4096 };

bool
archive_is_recognized(struct span file)
{
	return span_starts(file, SPAN(MAGIC)) || span_starts(file, SPAN(MAGIC_THIN));
}

/* Reads a member's header. The name is as the header spells it. */
static bool
read_header(struct cursor *c, struct span *name, uint64_t *size)
{
	*name = span_trim_end(cur_span(c, NAME_BYTES));
	cur_take(c, UNUSED_BYTES); /* the time, owner, group and mode */

	const struct span digits = span_trim(cur_span(c, SIZE_BYTES));

	return (span_is(cur_span(c, 2), "`\n") && parse_decimal(digits, size)) ||
	       cur_fail(c, "expected the header of a member, found other bytes");
}

/*
 * A long name is spelled /OFFSET, into the member named "//", or in a BSD archive #1/LENGTH, and
 * then it is at the start of the contents.
 */
static struct span
member_name(struct span name, struct span long_names, struct span *contents)
{
	struct span digits = name;
	uint64_t number;

	/* In a thin archive, GNU ar leaves the slash that ends a name of 15 characters. */
	if (digits.len == NAME_BYTES && digits.ptr[NAME_BYTES - 1] == '/')
		digits = span_trim_end((struct span){digits.ptr, NAME_BYTES - 1});
	if (span_skip(&digits, SPAN("#1/")) && parse_decimal(digits, &number) &&
	    number <= contents->len) {
		name = (struct span){contents->ptr, (size_t)number};
		*contents = span_after(*contents, name.len);
	} else if (span_skip(&digits, SPAN("/")) && parse_decimal(digits, &number) &&
		   number < long_names.len) {
		struct span rest = span_after(long_names, (size_t)number);

		rest.len = MIN(rest.len, LONGEST_NAME);
		name = span_cut(&rest, '\n');
	}
	name = before_nul(name);
	name.len -= name.len && name.ptr[name.len - 1] == '/';
	return name;
}

static bool
visit_thin_member(struct span name, const struct object_visitor *visitor, struct error *error)
{
	struct buf path = {0};
	struct mapping mapping;

	if (!visitor->path)
		return fail(error, "a thin archive can only be read from a file");

	const size_t slash = span_find_last(span_of(visitor->path), '/');

	if (slash != SPAN_ABSENT && !span_starts(name, SPAN("/")))
		buf_put(&path, (struct span){visitor->path, slash + 1});
	buf_put(&path, name);
	if (mapping_open(&mapping, buf_string(&path), error)) {
		object_visit_member(mapping.bytes, name, visitor, error);
		mapping_close(&mapping);
	} else {
		error_prefix(error, "%s", path.data);
	}
	buf_free(&path);
	return !failed(error);
}

bool
archive_visit(struct span file, const struct object_visitor *visitor, struct error *error)
{
	struct cursor c = cur_over(file, "archive", error);
	const bool is_thin = span_is(cur_span(&c, strlen(MAGIC)), MAGIC_THIN);
	struct span name, long_names = SPAN("");
	uint64_t size;

	while (cur_more(&c) && read_header(&c, &name, &size)) {
		/* The tables of symbols and of long names are "/", "/SYM64/" and "//". */
		const bool is_table =
		    span_starts(name, SPAN("/")) && !(name.len > 1 && is_digit(name.ptr[1]));
		struct span contents = cur_span(&c, is_thin && !is_table ? 0 : size);

		cur_take(&c, MIN(c.pos % 2, cur_left(&c)));
		if (span_is(name, "//"))
			long_names = contents;
		if (is_table || !cur_ok(&c))
			continue;
		/* GNU ar names a member of an archive within a thin one /OFFSET:POSITION. */
		if (is_thin && span_starts(name, SPAN("/")) && memchr(name.ptr, ':', name.len))
			return fail(error,
				    "a thin archive that lists another archive is not supported; "
				    "give that archive itself");
		name = member_name(name, long_names, &contents);
		if (is_thin)
			visit_thin_member(name, visitor, error);
		else
			object_visit_member(contents, name, visitor, error);
	}
	return cur_ok(&c);
}
