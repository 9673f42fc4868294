/* What the filters that compare two profiles share. */
#ifndef FILTER_PAIR_H
#define FILTER_PAIR_H

#include "base/options.h"
#include "profile/profile.h"
#include "profile/spelling.h"

/* Exits on misuse, unless they are two streams that can both be read. */
void pair_check_operands(struct operands streams);

/* A name that one knows only by its MD5 takes the other's spelling, which spellings then holds. */
void pair_agree_on_names(struct profile pair[2], struct spellings *spellings);

#endif
