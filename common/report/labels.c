/* Turns names into text that is safe to show, and demangles them with an outside program. */
#include "report/labels.h"

#include "base/utf8.h"
#include "codec/escape.h"
#include "report/demangle.h"
#include "stream/name.h"

/* The length of the character that starts text, or 0 if its first byte must be escaped. */
static size_t
showable_length(struct span text)
{
	const uint8_t *bytes = span_bytes(text);

	if (bytes[0] == '%') /* shown as it is, unless it looks like an escape */
		return text.len < 3 || hex_digit(text.ptr[1]) > 15 || hex_digit(text.ptr[2]) > 15;
	if (bytes[0] < 0x80)
		return bytes[0] >= ' ' && bytes[0] != 0x7f;
	return markup_character_length(text);
}

void
buf_label_text(struct buf *out, struct span raw)
{
	const char *copied = raw.ptr;

	for (struct span rest = raw; rest.len;) {
		size_t length = showable_length(rest);

		if (!length) {
			buf_put(out, span_between(copied, rest.ptr));
			buf_printf(out, "%%%02X", span_bytes(rest)[0]);
			copied = rest.ptr + 1;
		}
		rest = span_after(rest, MAX(length, 1));
	}
	buf_put(out, span_between(copied, raw.ptr + raw.len));
}

struct span
labels_show(struct labels *labels, struct span raw)
{
	labels->shown.len = 0;
	buf_label_text(&labels->shown, raw);
	return buf_view(&labels->shown);
}

const struct label *
label_of(struct labels *labels, struct span name)
{
	struct label *label = map_get_text(&labels->by_name, name);

	if (label)
		return label;
	label = arena_alloc(&labels->arena, sizeof *label);
	*label = (struct label){name, name, labels->all.len};
	if (name_plain_length(name) < name.len && !name_is_hashed(name) && !span_is(name, "%"))
		label->text =
		    arena_span(&labels->arena, labels_show(labels, name_raw(&labels->raw, name)));
	*ARRAY_PUSH(labels->all) = label;
	map_put_text(&labels->by_name, label);
	return label;
}

/*
 * Whether to send a label to the demangler. A label with an escape is not a mangled name, and would
 * be escaped a second time when it came back.
 */
static bool
may_be_mangled(const struct label *label)
{
	return !memchr(label->text.ptr, '%', label->text.len);
}

bool
labels_demangle(struct labels *labels, const char *program, struct error *error)
{
	if (!program)
		return true;

	struct span *names = xmalloc_array(labels->all.len, sizeof *names);
	struct arena answers = {0};
	size_t count = 0;

	for (size_t i = 0; i < labels->all.len; i++)
		if (may_be_mangled(labels->all.items[i]))
			names[count++] = labels->all.items[i]->text;

	bool ok = demangle_names(demangler_words(program, &answers), names, count, &answers, error);

	for (size_t i = 0, next = 0; ok && i < labels->all.len; i++)
		if (may_be_mangled(labels->all.items[i]))
			labels->all.items[i]->text =
			    arena_span(&labels->arena, labels_show(labels, names[next++]));
	arena_free(&answers);
	free(names);
	return ok;
}

static struct span
note_name(void *labels, struct span name, enum name_role role)
{
	(void)role;
	return label_of(labels, name)->name;
}

void
labels_add_all(struct labels *labels, struct profile *profile)
{
	for (size_t i = 0; i < profile->records.len; i++)
		record_map_names(profile->records.items[i], &profile->arena, note_name, labels);
}

bool
labels_prepare(struct labels *labels, struct profile *profile, const char *program,
	       struct error *error)
{
	if (program)
		labels_add_all(labels, profile);
	return labels_demangle(labels, program, error);
}

void
labels_free(struct labels *labels)
{
	free(labels->all.items);
	map_free(&labels->by_name);
	arena_free(&labels->arena);
	buf_free(&labels->raw);
	buf_free(&labels->shown);
}

struct span
label_clip(struct span label, size_t width)
{
	size_t at = 0;

	for (size_t used = 0; at < label.len; at += utf8_length(span_after(label, at))) {
		used += span_bytes(label)[at] >= 0xe3 ? 2 : 1;
		if (used > width)
			break;
	}
	return (struct span){label.ptr, at};
}
