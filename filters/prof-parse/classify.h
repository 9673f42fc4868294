/* Gives the error of a bad input its class, from which prof-llvm words it as LLVM does. */
#ifndef PROF_PARSE_CLASSIFY_H
#define PROF_PARSE_CLASSIFY_H

#include "formats/shared/format.h"

/* For an input that no reader took. wanted has the families that --kind allows. Returns false. */
bool classify_unrecognized(unsigned wanted, struct error *error);

/* For an input that the reader of its format gave up on. Returns false. */
bool classify_damage(const struct format *format, struct error *error);

#endif
