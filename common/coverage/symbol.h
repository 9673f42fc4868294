/* What the symbol of a function says about the function of the source that it was compiled from. */
#ifndef COVERAGE_SYMBOL_H
#define COVERAGE_SYMBOL_H

#include "base/span.h"

/* Removes the "FILE:" or "FILE;" that clang puts before the symbol of a static function. */
struct span symbol_without_file(struct span symbol);

/* Whether it is a mangled name of C++ or Rust, with or without a file before it. */
bool symbol_is_mangled(struct span symbol);

/*
 * A hash that the instantiations of one function share. It leaves out the template arguments of
 * C++, the kinds of constructor and destructor, and the generic arguments and crates of Rust. It
 * does not read every mangled name exactly, so use it only to tell apart those of one line.
 */
uint64_t symbol_stem(struct span symbol);

#endif
