/* Matches names against prof-grep's patterns. Plain text is searched for without regexec. */
#include "matcher.h"

#include "codec/md5.h"
#include "stream/name.h"
#include "stream/path.h"

#define SPECIAL ".[]()*+?{}|^$\\"

enum { MAX_CACHED = 1 << 18 };

/* Whether a name matched, cached for the next time that it appears. */
struct verdict {
	struct span name;
	bool matches;
};

static bool
is_special(char c)
{
	return c && strchr(SPECIAL, c);
}

static bool
add_expression(struct matcher *m, struct span pattern, struct error *error)
{
	struct buf text = {0};

	buf_puts(&text, m->whole ? "^(" : "");
	for (size_t i = 0; i < pattern.len; i++) {
		if (m->fixed && is_special(pattern.ptr[i]))
			buf_putc(&text, '\\');
		buf_putc(&text, pattern.ptr[i]);
	}
	buf_puts(&text, m->whole ? ")$" : "");

	const bool ok = regex_list_add(&m->expressions, buf_string(&text),
				       m->ignore_case ? REG_ICASE : 0, error);

	buf_free(&text);
	return ok || fail_at(error, "bad pattern '%.*s'", SPAN_BRIEF(pattern));
}

bool
matcher_add(struct matcher *m, struct span pattern, struct error *error)
{
	struct span text = arena_span(&m->arena, pattern);
	bool is_whole = m->whole, is_plain = !m->ignore_case;

	if (!m->fixed && text.len >= 2 && text.ptr[0] == '^' && text.ptr[text.len - 1] == '$') {
		text = (struct span){text.ptr + 1, text.len - 2};
		is_whole = true;
	}
	map_set_id(&m->ids, name_is_hashed(text) ? name_id(text) : md5_id(text), m);
	for (size_t i = 0; !m->fixed && i < text.len; i++)
		is_plain = is_plain && !is_special(text.ptr[i]);
	if (!is_plain)
		return add_expression(m, pattern, error);
	if (is_whole)
		map_put_text(&m->exact, arena_copy(&m->arena, &text, sizeof text));
	else
		*ARRAY_PUSH(m->parts) = text;
	return true;
}

bool
matches_text(struct matcher *m, struct span text)
{
	if (m->exact.len && map_get_text(&m->exact, text))
		return true;
	for (size_t i = 0; i < m->parts.len; i++)
		if (span_find(text, m->parts.items[i]) != SPAN_ABSENT)
			return true;
	m->string.len = 0;
	if (m->expressions.len)
		buf_put(&m->string, text);
	return regex_list_matches(&m->expressions, buf_string(&m->string));
}

/* Returns the text that patterns see for a name: unescaped, and demangled if that was asked for. */
static struct span
text_of(struct matcher *m, struct span name)
{
	const struct label *label = m->labels ? map_get_text(&m->labels->by_name, name) : NULL;

	return label ? label->text : name_raw(&m->raw, name);
}

/*
 * Matches a name through the cache: regexec is slow, and an inline tree repeats its names on every
 * line.
 */
static bool
matches_cached(struct matcher *m, struct span name)
{
	struct verdict *verdict = map_get_text(&m->verdicts, name);

	if (verdict)
		return verdict->matches;
	if (m->verdicts.len == MAX_CACHED) {
		map_free(&m->verdicts);
		arena_reset(&m->verdict_arena);
	}
	verdict = arena_alloc(&m->verdict_arena, sizeof *verdict);
	*verdict = (struct verdict){arena_span(&m->verdict_arena, name),
				    matches_text(m, text_of(m, name))};
	map_put_text(&m->verdicts, verdict);
	return verdict->matches;
}

bool
matches_name(struct matcher *m, struct span name)
{
	if (name_is_hashed(name))
		return map_get_id(&m->ids, name_id(name));
	return m->expressions.len ? matches_cached(m, name) : matches_text(m, text_of(m, name));
}

bool
matches_record(struct matcher *m, const struct record *record)
{
	const struct field *files =
	    record->type.kind == KIND_FUNCTION ? record_field(record, TAG_FILES) : NULL;
	struct span paths = files ? files->text : SPAN("");
	const struct field *name = record_is_gcov(record) ? record_field(record, TAG_NAME) : NULL;

	return matches_name(m, record->name) || (files && matches_name(m, span_cut(&paths, ','))) ||
	       (name && matches_name(m, name->text));
}

bool
matches_path(struct matcher *m, const struct record *record)
{
	const struct kind_schema *schema = schema_of(record->type);
	struct span key = schema->key == TEXT_PATH ? record->key : SPAN(".");

	if (schema->counts != COUNTS_NONE && matches_record(m, record))
		return true;
	for (struct step step; path_next(&key, &step);)
		if (matches_name(m, step.name))
			return true;
	return false;
}

bool
matches_field(struct matcher *m, const struct field *field)
{
	return tag_schemas[field->tag].text == TEXT_NAME && matches_name(m, field->text);
}

void
matcher_free(struct matcher *m)
{
	regex_list_free(&m->expressions);
	free(m->parts.items);
	map_free(&m->exact);
	map_free(&m->ids);
	map_free(&m->verdicts);
	arena_free(&m->arena);
	arena_free(&m->verdict_arena);
	buf_free(&m->raw);
	buf_free(&m->string);
}
