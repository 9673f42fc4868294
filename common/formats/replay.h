#ifndef FORMATS_REPLAY_H
#define FORMATS_REPLAY_H

#include "formats/format.h"

/* Rows for the table of formats, each with its comma. */
#define REPLAY_FORMATS

#endif
