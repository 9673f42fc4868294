/* Finds and changes the separator in the names of static functions; see static-names.h. */
#include "formats/instr/static-names.h"

/*
 * Guesses whether text names a source file: it has a dot or a slash, or is like "<stdin>" or "-".
 */
static bool
is_file_name(struct span text)
{
	return memchr(text.ptr, '.', text.len) || memchr(text.ptr, '/', text.len) ||
	       span_starts(text, SPAN("<")) || span_is(text, "%2D") || span_is(text, "%2d");
}

/*
 * Finds the colon that ends the file name. It is the last one, since a Windows path has a colon
 * too. Colons in an Objective-C method, as in -[Class with:colons:], are ignored, and so is the
 * "::" of a demangled name.
 */
static size_t
find_colon(struct span name)
{
	name.len = MIN(name.len, MIN(span_find(name, SPAN("-[")), span_find(name, SPAN("+["))));

	const size_t colon = span_find_last(name, ':');

	return colon != SPAN_ABSENT && colon && name.ptr[colon - 1] == ':' ? SPAN_ABSENT : colon;
}

const char *
static_name_separator(struct span name)
{
	const char *semicolon = memchr(name.ptr, ';', name.len);

	if (!semicolon && !memchr(name.ptr, ':', name.len))
		return NULL;

	/* A path may have a semicolon too. The rest of the path, and the colon, then follow it. */
	const struct span rest = semicolon ? span_after(name, span_find_last(name, ';') + 1) : name;
	const size_t colon = find_colon(rest);

	if (colon != SPAN_ABSENT && is_file_name((struct span){rest.ptr, colon}))
		return rest.ptr + colon;
	return semicolon && is_file_name(span_between(name.ptr, rest.ptr - 1)) ? rest.ptr - 1
									       : NULL;
}

struct respelling {
	char separator;
	struct arena arena; /* holds one record at a time */
};

static struct span
respell(void *context, struct span name, enum name_role role)
{
	struct respelling *respelling = context;
	const char *separator = static_name_separator(name);

	(void)role;
	if (!separator || *separator == respelling->separator)
		return name;

	char *text = arena_copy(&respelling->arena, name.ptr, name.len);

	text[separator - name.ptr] = respelling->separator;

	/* If another character would now be taken for the separator, the name is ambiguous. */
	const struct span respelled = {text, name.len};
	const char *next = static_name_separator(respelled);

	return next && *next != respelling->separator ? name : respelled;
}

bool
respell_static_names(struct profile *copy, const struct profile *profile, char separator,
		     struct error *error)
{
	struct respelling respelling = {separator, {0}};

	profile_init(copy, profile->merge.rules.shapes);
	for (size_t i = 0; i < profile->records.len && !failed(error); i++) {
		struct record *record = record_copy(&respelling.arena, profile->records.items[i]);

		if (schema_of(record->type)->family == FAMILY_INSTR)
			record_map_names(record, &respelling.arena, respell, &respelling);
		profile_add(copy, record, error);
		arena_reset(&respelling.arena);
	}
	arena_free(&respelling.arena);
	profile_finish(copy);
	return !failed(error);
}
