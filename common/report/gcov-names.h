/* GCC's counters know a function only by its file and number. Reports show its name if they can. */
#ifndef REPORT_GCOV_NAMES_H
#define REPORT_GCOV_NAMES_H

#include "profile/profile.h"

/*
 * Renames the gcov records of finished profiles by the name field that any of them has, and sums
 * and sorts them again. Different functions of one name, as static ones can be, become PATH:NAME.
 * The records lose their fields, so that builds compare; they are then fit only for a report.
 * Of two profiles, a function keeps only the checksum of its control flow, and is recognised in
 * another checkout of its source.
 */
void name_gcov_functions(struct profile *profiles, size_t count);

/* The same, but the functions of a file that only one profile has stay PATH:NUMBER. */
void name_unmoved_gcov_functions(struct profile pair[2]);

#endif
