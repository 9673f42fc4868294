/* The command line, with each @FILE replaced by the words in that file. */
#ifndef PROF_LLVM_WORDS_H
#define PROF_LLVM_WORDS_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"

typedef ARRAY(char *) word_list;

/* Ends the list with a NULL, which len does not count. A file that is not there stays a word. */
bool expand_words(word_list *words, char *argv[], struct arena *arena, struct error *error);

#endif
