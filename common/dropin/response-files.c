/* Expands the response files (@FILE) in a command line, as LLVM's tools do. */
#include "dropin/response-files.h"

#include <unistd.h>

#include "io/process.h"
#include "io/source.h"

/* Response files may name others. Beyond this many, they are taken to form a loop. */
enum { MAX_RESPONSE_FILES = 1000 };

/* Pushes the words of a file on a stack, so that the first is on top. */
static bool
push_file(word_list *stack, const char *path, struct arena *arena, struct error *error)
{
	struct source source = {0};
	struct buf word = {0};
	size_t first = stack->len;
	bool ok = source_open(&source, path, error) && source_slurp(&source, error);

	for (struct span text = source.bytes; ok && cut_shell_word(&text, &word);)
		*ARRAY_PUSH(*stack) = arena_string(arena, buf_view(&word));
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
