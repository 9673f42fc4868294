/*
 * The text is cut into blocks, which are parsed in order by whichever thread is free. The reader's
 * own thread parses one only when the block that it needs is not ready.
 */
#include "stream/parse-ahead.h"

#include "base/cpu.h"
#include "stream/parse.h"

enum { LARGEST_BLOCK = 16 << 10, MOST_BLOCKS = 32 };

struct block {
	struct span text;
	bool is_parsed;
	ARRAY(struct parsed_line) lines;
	struct arena arena; /* holds the counts and fields of their records */
};

/* The padding keeps what one thread changes at every line out of the other's cache. */
struct parse_ahead {
	struct parsed_line *next, *end; /* what is left of the block before current */
	size_t current;
	struct line_parser own_parser;
	char padding[CACHE_LINE];

	pthread_t helper;
	pthread_mutex_t lock; /* guards what follows, except the insides of a block that is taken */
	pthread_cond_t changed;
	size_t taken, count;
	bool is_stopping;
	struct block blocks[MOST_BLOCKS];
};

/* Marks, comments and lines that are cut off or oddly saved all fail this, or fail to parse. */
static bool
may_be_ordinary(struct span line)
{
	return line.len && line.ptr[0] > '#' && line.ptr[0] < 0x7f &&
	       line.ptr[line.len - 1] > ' ' && line.ptr[line.len - 1] != '{';
}

static void
parse_into(struct parsed_line *line, struct line_parser *parser, struct arena *arena,
	   struct error *error)
{
	const struct record *record = &parser->record;

	line->has_record = may_be_ordinary(line->text) && parse_line(parser, line->text, error) &&
			   !parser->saturated && !parser->heat_was_wrong &&
			   schema_of(record->type)->key != TEXT_PATH;
	if (!line->has_record) {
		error_clear(error);
	} else if (arena_is_empty(&parser->arena)) {
		line->record = *record;
		line->record.counts =
		    arena_copy(arena, record->counts, record->ncounts * record_count_size(record));
		line->record.fields =
		    arena_copy(arena, record->fields, record->nfields * sizeof *record->fields);
	} else {
		/* Some of its text was respelled, and is the parser's. */
		line->record = *record_copy(arena, record);
	}
}

/* Takes the next block and parses it. The lock is held before and after, but not meanwhile. */
static void
parse_next_block(struct parse_ahead *ahead, struct line_parser *parser)
{
	struct block *shared = &ahead->blocks[ahead->taken++], block = *shared;
	struct error error;

	pthread_mutex_unlock(&ahead->lock);
	error_clear(&error);
	block.lines.len = 0;
	arena_reset(&block.arena);
	for (struct span rest = block.text; rest.len;) {
		struct parsed_line *line = ARRAY_PUSH(block.lines);

		line->text = span_cut(&rest, '\n');
		parse_into(line, parser, &block.arena, &error);
	}
	block.is_parsed = true;
	pthread_mutex_lock(&ahead->lock);
	*shared = block;
	pthread_cond_broadcast(&ahead->changed);
}

static void *
help(void *context)
{
	struct parse_ahead *ahead = context;
	struct line_parser parser = {0};

	pthread_mutex_lock(&ahead->lock);
	while (!ahead->is_stopping) {
		if (ahead->taken < ahead->count)
			parse_next_block(ahead, &parser);
		else
			pthread_cond_wait(&ahead->changed, &ahead->lock);
	}
	pthread_mutex_unlock(&ahead->lock);
	line_parser_free(&parser);
	return NULL;
}

static void
release(struct parse_ahead *ahead)
{
	for (size_t i = 0; i < MOST_BLOCKS; i++) {
		free(ahead->blocks[i].lines.items);
		arena_free(&ahead->blocks[i].arena);
	}
	line_parser_free(&ahead->own_parser);
	pthread_cond_destroy(&ahead->changed);
	pthread_mutex_destroy(&ahead->lock);
	free(ahead);
}

struct parse_ahead *
parse_ahead_new(void)
{
	struct parse_ahead *ahead = xcalloc(1, sizeof *ahead);

	pthread_mutex_init(&ahead->lock, NULL);
	pthread_cond_init(&ahead->changed, NULL);
	if (thread_limit() > 1 && run_in_background(&ahead->helper, help, ahead))
		return ahead;
	release(ahead);
	return NULL;
}

void
parse_ahead_start(struct parse_ahead *ahead, struct span text)
{
	pthread_mutex_lock(&ahead->lock);
	ahead->current = ahead->taken = ahead->count = 0;
	while (ahead->count < MOST_BLOCKS) {
		const size_t last =
		    span_find_last((struct span){text.ptr, MIN(text.len, LARGEST_BLOCK)}, '\n');
		struct block *block = &ahead->blocks[ahead->count];

		if (last == SPAN_ABSENT)
			break;
		block->text = (struct span){text.ptr, last + 1};
		block->is_parsed = false;
		text = span_after(text, last + 1);
		ahead->count++;
	}
	pthread_mutex_unlock(&ahead->lock);
	pthread_cond_broadcast(&ahead->changed);
}

struct parsed_line *
parse_ahead_next(struct parse_ahead *ahead)
{
	if (ahead->next != ahead->end)
		return ahead->next++;
	if (ahead->current == ahead->count)
		return NULL;

	struct block *block = &ahead->blocks[ahead->current++];

	pthread_mutex_lock(&ahead->lock);
	while (!block->is_parsed) {
		if (ahead->taken < ahead->count)
			parse_next_block(ahead, &ahead->own_parser);
		else
			pthread_cond_wait(&ahead->changed, &ahead->lock);
	}
	pthread_mutex_unlock(&ahead->lock);
	ahead->next = block->lines.items + 1;
	ahead->end = block->lines.items + block->lines.len;
	return block->lines.items;
}

void
parse_ahead_free(struct parse_ahead *ahead)
{
	if (!ahead)
		return;
	pthread_mutex_lock(&ahead->lock);
	ahead->is_stopping = true;
	pthread_mutex_unlock(&ahead->lock);
	pthread_cond_broadcast(&ahead->changed);
	pthread_join(ahead->helper, NULL);
	release(ahead);
}
