#include "io/file-path.h"
#include "lister.h"

/* In the order in which they follow a line. */
enum note_type { NOTE_EXPANSION, NOTE_INSTANTIATION, NOTE_BRANCH, NOTE_DECISION };

/* Something that is shown in a box below a line. */
struct note {
	uint32_t line;
	enum note_type type;
	uint32_t column; /* of an expansion, or else 0 */
	bool opens_box;	 /* false if it shares the box of the note before it */
	const struct cov_function *function;
	uint32_t index; /* among the function's regions, branches or decisions */
};

struct listing {
	struct lister *lister;
	const struct source_text *text;
	unsigned depth;
	struct cov_segments segments;
	ARRAY(struct note) notes;
	uint32_t last_line[NOTE_DECISION + 1]; /* of the note of each type that was added last */
};

static void
note_expansions(struct listing *listing, const struct cov_function *function, uint32_t file_id)
{
	struct cov_slice regions = cov_regions_in(function, file_id);

	for (uint32_t i = regions.first; listing->lister->options->expansions && i < regions.end;
	     i++) {
		const struct cov_region *use = &function->regions[i];

		if (use->kind != COV_EXPANSION)
			continue;

		struct cov_slice body = cov_regions_in(function, use->expanded_file);

		if (body.first < body.end &&
		    lister_text(listing->lister, function->files[use->expanded_file]))
			*ARRAY_PUSH(listing->notes) = (struct note){
			    use->range.line, NOTE_EXPANSION, use->range.column, true, function, i};
	}
}

/* Branches, and decisions, share a box while they follow each other on the same line. */
static void
note_in_shared_box(struct listing *listing, enum note_type type, uint32_t line,
		   const struct cov_function *function, uint32_t index)
{
	*ARRAY_PUSH(listing->notes) =
	    (struct note){line, type, 0, line != listing->last_line[type], function, index};
	listing->last_line[type] = line;
}

static void
note_branch(struct listing *listing, const struct cov_function *function, uint32_t index)
{
	if (listing->lister->options->branches != BRANCHES_HIDDEN)
		note_in_shared_box(listing, NOTE_BRANCH, function->branches[index].range.line,
				   function, index);
}

static void
note_decision(struct listing *listing, const struct cov_function *function, uint32_t index)
{
	if (listing->lister->options->mcdc)
		note_in_shared_box(listing, NOTE_DECISION,
				   function->decisions[index].range.end_line, function, index);
}

/* A function that has several instantiations is followed by each of them. */
static void
note_instantiations(struct listing *listing, const struct cov_file *file)
{
	size_t count;
	struct keyed *definitions = cov_file_definitions(file, &count);

	for (size_t i = 0; i < count; i++) {
		const struct cov_function *function = definitions[i].item;

		if ((i && definitions[i - 1].key == definitions[i].key) ||
		    (i + 1 < count && definitions[i + 1].key == definitions[i].key))
			*ARRAY_PUSH(listing->notes) = (struct note){
			    cov_last_line(function), NOTE_INSTANTIATION, 0, true, function, 0};
	}
	free(definitions);
}

static int
compare_notes(const void *a, const void *b)
{
	const struct note *left = a, *right = b;

	return left->line != right->line   ? COMPARE(left->line, right->line)
	       : left->type != right->type ? COMPARE(left->type, right->type)
					   : COMPARE(left->column, right->column);
}

static void
put_heading(const struct lister *lister, struct span name)
{
	enum colour colour = lister_colour(lister, COLOUR_CYAN);

	colour_begin(lister->out, colour);
	buf_clean_path(&lister->out->buf, name);
	buf_puts(&lister->out->buf, ":\n");
	colour_end(lister->out, colour);
}

/* NOLINTBEGIN(misc-no-recursion): the readers limit how deep expansions nest */
static void list_part(struct lister *lister, const struct cov_function *function, uint32_t file_id,
		      unsigned depth);

static void
put_instantiation(struct lister *lister, const struct cov_function *function, unsigned depth)
{
	enum colour colour = lister_colour(lister, COLOUR_RED);

	put_margin(lister, depth);
	buf_putc(&lister->out->buf, ' ');
	if (function->count) {
		list_function(lister, function, depth);
		return;
	}
	colour_begin(lister->out, colour);
	buf_puts(&lister->out->buf, "Unexecuted instantiation: ");
	buf_put(&lister->out->buf, function_name_of(&lister->job->names, function->name));
	buf_putc(&lister->out->buf, '\n');
	colour_end(lister->out, colour);
}

static void
put_note(struct lister *lister, const struct note *note, unsigned depth)
{
	const struct cov_function *function = note->function;

	switch (note->type) {
	case NOTE_EXPANSION:
		list_part(lister, function, function->regions[note->index].expanded_file,
			  depth + 1);
		break;
	case NOTE_INSTANTIATION:
		put_instantiation(lister, function, depth);
		break;
	case NOTE_BRANCH:
		put_branch(lister, &function->branches[note->index], depth);
		break;
	case NOTE_DECISION:
		put_decision(lister, function, &function->decisions[note->index], depth);
		break;
	}
}

static void
put_line(const struct listing *listing, const struct cov_line_view *line, const struct note *notes,
	 size_t count)
{
	struct lister *lister = listing->lister;
	struct span text = listing->text->lines.items[line->number - 1];
	unsigned depth = listing->depth;

	put_source_line(lister, line, text, count ? notes[0].column : 0, depth);
	for (size_t i = 0; i < count; i++) {
		if (notes[i].opens_box)
			put_box_rule(lister, depth);
		if (i && notes[i].type == NOTE_EXPANSION) {
			put_repeated_line(lister, line, text, notes[i].column, depth);
			put_box_rule(lister, depth);
		}
		put_note(lister, &notes[i], depth + 1);
	}
	if (count)
		put_box_rule(lister, depth);
}

/* Writes the lines from first to last, as far as the text has them, and frees the listing. */
static void
finish_listing(struct listing *listing, size_t first, size_t last)
{
	struct cov_line_walk walk = cov_walk_start(&listing->segments);
	size_t next = 0, count = listing->notes.len;

	ARRAY_RESERVE(listing->notes, 1);
	sort_stable(listing->notes.items, count, sizeof(struct note), compare_notes);
	for (size_t number = MAX(first, 1); number <= MIN(last, listing->text->lines.len);
	     number++) {
		const struct note *notes = listing->notes.items;

		while (next < count && notes[next].line < number)
			next++;

		size_t start = next;

		while (next < count && notes[next].line == number)
			next++;
		cov_walk_to(&walk, (uint32_t)number);
		put_line(listing, &walk.line, notes + start, next - start);
	}
	cov_segments_free(&listing->segments);
	free(listing->notes.items);
}

static struct listing
start_listing(struct lister *lister, const struct cov_source *source, unsigned depth)
{
	return (struct listing){.lister = lister,
				.text = lister_text(lister, source),
				.depth = depth,
				.segments = {.sums_wrap = true}};
}

/* Lists a function's own text, or one of its expansions. */
static void
list_part(struct lister *lister, const struct cov_function *function, uint32_t file_id,
	  unsigned depth)
{
	struct listing listing = start_listing(lister, function->files[file_id], depth);
	struct cov_slice branches = cov_branches_in(function, file_id);

	cov_segments_of_function(&listing.segments, function, file_id);
	note_expansions(&listing, function, file_id);
	for (uint32_t i = branches.first; i < branches.end; i++)
		note_branch(&listing, function, i);
	for (uint32_t i = 0; file_id == COV_MAIN_FILE && i < function->ndecisions; i++)
		if (function->decisions[i].file == COV_MAIN_FILE)
			note_decision(&listing, function, i);

	const struct cov_segment *segments = listing.segments.list.items;
	size_t count = listing.segments.list.len;

	finish_listing(&listing, count ? segments[0].line : 1,
		       count ? segments[count - 1].line : 0);
}

void
list_function(struct lister *lister, const struct cov_function *function, unsigned depth)
{
	put_heading(lister, function_name_of(&lister->job->names, function->name));
	list_part(lister, function, COV_MAIN_FILE, depth);
}
/* NOLINTEND(misc-no-recursion) */

void
list_file(struct lister *lister, const struct cov_file *file, bool with_name)
{
	struct listing listing = start_listing(lister, file->source, 0);

	cov_segments_of_file(&listing.segments, file);
	for (size_t f = 0; f < file->nfunctions; f++) {
		const struct cov_function *function = file->functions[f];

		if (cov_file_defines(file, function))
			note_expansions(&listing, function, COV_MAIN_FILE);
		for (uint32_t i = 0; i < function->nbranches; i++)
			if (function->files[function->branches[i].file] == file->source)
				note_branch(&listing, function, i);
		for (uint32_t i = 0; i < function->ndecisions; i++)
			if (function->files[function->decisions[i].file] == file->source)
				note_decision(&listing, function, i);
	}
	if (lister->options->instantiations)
		note_instantiations(&listing, file);
	if (with_name)
		put_heading(lister, file->source->path);
	finish_listing(&listing, 1, SIZE_MAX);
}
