/* Expands the response files (@FILE) in a command line, as LLVM's tools do. */
#include "response-files.h"

#include <unistd.h>

#include "io/source.h"

/* Response files may name others. Beyond this many, they are taken to form a loop. */
enum { MAX_RESPONSE_FILES = 1000 };

static bool
is_space(char c)
{
	return is_blank(c) || c == '\n';
}

/* Takes one word as a shell would, with quotes and backslashes but no expansion. */
static void
cut_word(struct span *text, struct buf *word)
{
	char quote = 0;

	for (word->len = 0; text->len && (quote || !is_space(*text->ptr));
	     *text = span_after(*text, 1)) {
		char c = *text->ptr;

		if (c == '\\' && text->len > 1) {
			*text = span_after(*text, 1);
			buf_putc(word, *text->ptr);
		} else if (quote ? c == quote : c == '"' || c == '\'') {
			quote = (char)(quote ? 0 : c);
		} else {
			buf_putc(word, c);
		}
	}
}

/* Pushes the words of a file on a stack, so that the first is on top. */
static bool
push_file(word_list *stack, const char *path, struct arena *arena, struct error *error)
{
	struct source source = {0};
	struct buf word = {0};
	size_t first = stack->len;
	bool ok = source_open(&source, path, error) && source_slurp(&source, error);

	for (struct span text = source.bytes; ok && text.len;) {
		if (is_space(*text.ptr)) {
			text = span_after(text, 1);
			continue;
		}
		cut_word(&text, &word);
		*ARRAY_PUSH(*stack) = arena_string(arena, buf_view(&word));
	}
	for (size_t last = stack->len; first + 1 < last; first++) {
		char *swapped = stack->items[--last];

		stack->items[last] = stack->items[first];
		stack->items[first] = swapped;
	}
	buf_free(&word);
	source_free(&source);
	return ok || fail_at(error, "%s", path);
}

bool
expand_response_files(word_list *words, char *argv[], struct arena *arena, struct error *error)
{
	word_list stack = {0};
	unsigned files = 0;

	while (!failed(error) && (stack.len || *argv)) {
		char *word = stack.len ? stack.items[--stack.len] : *argv++;

		if (word[0] != '@' || access(word + 1, F_OK) != 0)
			*ARRAY_PUSH(*words) = word;
		else if (++files > MAX_RESPONSE_FILES)
			error_set(error, "%s: response files name each other without end",
				  word + 1);
		else
			push_file(&stack, word + 1, arena, error);
	}
	*ARRAY_PUSH(*words) = NULL;
	words->len--;
	free(stack.items);
	return !failed(error);
}
