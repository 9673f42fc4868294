/* What the filters that compare two profiles share. */
#ifndef PROGRAM_PAIR_H
#define PROGRAM_PAIR_H

#include "base/options.h"
#include "profile/profile.h"
#include "profile/spelling.h"

/*
 * Exits with a usage error unless there are two operands, of which at most one is standard input.
 */
void pair_check_operands(struct operands streams);

/*
 * Where one profile has only the MD5 of a name and the other has the name, replaces the MD5 by the
 * name. The records then point into spellings, so free that after them.
 */
void pair_agree_on_names(struct profile pair[2], struct spellings *spellings);

#endif
