/* Response files: an argument @FILE stands for the words in FILE. */
#ifndef DROPIN_RESPONSE_FILES_H
#define DROPIN_RESPONSE_FILES_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"

typedef ARRAY(char *) word_list;

/*
 * Copies argv to words, replacing each @FILE. If FILE does not exist, the argument is kept as it
 * is. The list ends with a NULL, which len does not count.
 */
bool expand_response_files(word_list *words, char *argv[], struct arena *arena,
			   struct error *error);

#endif
