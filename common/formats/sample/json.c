/* Sample profiles as llvm-profdata show --show-format=json lists them. */
#include "codec/escape.h"
#include "formats/sample/report.h"
#include "stream/name.h"
#include "stream/path.h"

struct json {
	struct sample_writer *w;
	struct buf *out;
	size_t depth;
	bool is_empty; /* the innermost array or object */
};

/* Starts a member, or with a NULL key an element. */
static void
start_item(struct json *j, const char *key)
{
	buf_puts(j->out, j->is_empty ? "\n" : ",\n");
	buf_fill(j->out, ' ', 2 * j->depth);
	j->is_empty = false;
	if (key) {
		buf_putc(j->out, '"');
		buf_puts(j->out, key);
		buf_puts(j->out, "\": ");
	}
}

static void
open_item(struct json *j, const char *key, char bracket)
{
	start_item(j, key);
	buf_putc(j->out, bracket);
	j->depth++;
	j->is_empty = true;
}

static void
close_item(struct json *j, char bracket)
{
	j->depth--;
	if (!j->is_empty) {
		buf_putc(j->out, '\n');
		buf_fill(j->out, ' ', 2 * j->depth);
	}
	buf_putc(j->out, bracket);
	j->is_empty = false;
}

static void
put_number(struct json *j, const char *key, uint64_t number)
{
	start_item(j, key);
	buf_decimal(j->out, number);
}

static void
put_name(struct json *j, const char *key, struct span name)
{
	start_item(j, key);
	buf_json_string(j->out, name_raw(&j->w->scratch, name));
}

static void
open_placed(struct json *j, uint64_t place)
{
	open_item(j, NULL, '{');
	put_number(j, "line", place_major(place));
	if (place_minor(place))
		put_number(j, "discriminator", place_minor(place));
}

static void
put_calls(struct json *j, struct targets calls)
{
	if (calls.at == calls.end)
		return;
	open_item(j, "calls", '[');
	for (const struct field *call = calls.at; call < calls.end; call++) {
		open_item(j, NULL, '{');
		put_name(j, "function", call->text);
		put_number(j, "samples", call->value);
		close_item(j, '}');
	}
	close_item(j, ']');
}

static void
put_lines(struct json *j, const struct frame *frame)
{
	struct targets calls = targets_of(frame, TAG_CALL);

	if (frame->nsamples == 0)
		return;
	open_item(j, "body", '[');
	for (const struct sample *s = frame->samples; s < frame->samples + frame->nsamples; s++) {
		open_placed(j, s->place);
		put_number(j, "samples", s->count);
		put_calls(j, take_calls(j->w, &calls, s->place));
		close_item(j, '}');
	}
	close_item(j, ']');
}

/*
 * Lists the callers of a context. LLVM's JSON omits them, which makes the contexts of one function
 * indistinguishable, so they are left out only with --first.
 */
static void
put_callers(struct json *j, struct callers callers)
{
	if (like_llvm.reports || callers.len == 0)
		return;
	open_item(j, "callers", '[');
	for (size_t i = 0; i < callers.len; i++) {
		open_placed(j, callers.items[i].place);
		put_name(j, "function", callers.items[i].name->text);
		close_item(j, '}');
	}
	close_item(j, ']');
}

static void
open_frame(struct json *j, const struct frame *frame)
{
	if (frame->parent) {
		open_placed(j, frame->place);
		open_item(j, "samples", '[');
	}
	open_item(j, NULL, '{');
	put_name(j, "name", frame->name);
	put_callers(j, frame->callers);
	put_number(j, "total", frame->total);
	if (!frame->parent)
		put_number(j, "head", frame->head);
	put_lines(j, frame);
	if (frame->ninlinees)
		open_item(j, "callsites", '[');
}

static void
close_frame(struct json *j, const struct frame *frame)
{
	if (frame->ninlinees)
		close_item(j, ']');
	close_item(j, '}');
	if (frame->parent) {
		close_item(j, ']');
		close_item(j, '}');
	}
}

static void
list_functions(struct sample_writer *w)
{
	struct json j = {w, &w->out->buf, 1, true};

	buf_putc(j.out, '[');
	for (size_t i = 0; i < w->trees->roots.len && !output_failed(w->out); i++) {
		for (struct walk at = walk_from(w->trees->roots.items[i]); at.frame; walk_step(&at))
			(at.leaving ? close_frame : open_frame)(&j, at.frame);
		output_drain(w->out);
	}
	close_item(&j, ']');
	buf_putc(j.out, '\n');
}

static bool
json_write(struct profile *profile, struct trees *trees, const struct write_options *options,
	   struct output *out, struct error *error)
{
	struct sample_writer w = {
	    .profile = profile, .trees = trees, .options = options, .out = out, .error = error};

	if (options->show.function && !options->show.all_functions)
		return fail_as(error, PROBLEM_JSON_OF_SOME,
			       "JSON lists every function; select some with prof-grep");
	return sample_report(&w, list_functions);
}

const struct format format_sample_json = {
    .name = "json",
    .families = FAMILY_BIT(FAMILY_SAMPLE),
    .write_trees = json_write,
    .options = "all-functions function",
};
