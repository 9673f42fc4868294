/* What remains of an older interface, until its last callers have moved. */
#ifndef STREAM_ABBREVIATE_H
#define STREAM_ABBREVIATE_H

#include "stream/writer.h"

struct abbreviator {
	struct output *out;
};

#define NO_ABBREVIATOR NULL

#endif
