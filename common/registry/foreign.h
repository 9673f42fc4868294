/* Files that users mistake for profiles. */
#ifndef REGISTRY_FOREIGN_H
#define REGISTRY_FOREIGN_H

#include "base/span.h"

/* Returns what a file that starts so is, and what to do about it; or NULL if that is not known. */
const char *foreign_format(struct span head);

#endif
