#include "registry/foreign.h"

#include <fnmatch.h>

#define GCNO "a .gcno file, which has no counts; give it to prof-cov"
#define OBJECT "a program or a library; give it to prof-cov, or to prof-parse --binary"
#define BOLT "a profile for BOLT, which no compiler reads; merge-fdata adds those"
#define ASK_FOR_LCOV "have its tool write an lcov tracefile instead"

/* Each pattern is the shell's, for the start of a file after any blanks. The first match counts. */
static const struct {
	const char *pattern, *advice;
} foreign_formats[] = {
    {"SIMPLEPERF*", "a report of simpleperf; give its perf.data instead"},
    {"gmon\1*", "gprof's gmon.out, which no compiler reads; use gprof"},
    {"oncg*", GCNO},
    {"gcno[4A-Z][0-9][0-9]*", GCNO},
    {"BC\xc0\xde*", "LLVM bitcode; profiles are written by running the program"},
    {"\xcf\xfa\xed\xfe*", OBJECT},
    {"MZ\x90*", OBJECT},
    {"!<arch>*", OBJECT},
    {"PK\3\4*", "a zip archive; unpack it first"},
    {"SQLite format 3*", "an SQLite database; if it is coverage.py's, run \"coverage lcov\""},
    {"\1\xc0\xc0*", "JaCoCo's execution data, which only JaCoCo reads"},
    {"-:*0:Source:*", "a listing of gcov's; give the .gcda files instead"},
    {"*file:*\nlcount:*", "gcov's intermediate text; give the .gcda files instead"},
    {"*1|*|*\n*2|*|*", "a listing of llvm-cov's; give the profile instead"},
    {"mode: [acs]*", "a cover profile of Go's; convert it to an lcov tracefile first"},
    {"boltedcollection*", BOLT},
    {"no_lbr*", BOLT},
    {"[0-5] * * [0-5] * * * [0-9]*", BOLT},
    {"---*header:*profile-version:*", BOLT},
    {"*events: Ir*", "a profile of Valgrind's, which no compiler reads; use callgrind_annotate"},
    {"diff -*", "a diff; give it to prof-grep --diff"},
    {"<*line-rate=*", "a Cobertura report; " ASK_FOR_LCOV},
    {"<*[Hh][Tt][Mm][Ll]*", "an HTML page; if it is a failed download, fetch the file again"},
    {"<[?!a-zA-Z]*>*", "XML; if it is coverage, " ASK_FOR_LCOV},
    {"[[{]*\"*", "JSON; if it is coverage, " ASK_FOR_LCOV},
};

const char *
foreign_format(struct span head)
{
	/* A short text keeps the patterns cheap. It ends at any NUL, which no pattern needs. */
	char text[400] = "";

	head = span_trim(head);
	if (head.len)
		memcpy(text, head.ptr, MIN(head.len, sizeof text - 1));
	for (size_t i = 0; i < COUNT_OF(foreign_formats); i++)
		if (fnmatch(foreign_formats[i].pattern, text, 0) == 0)
			return foreign_formats[i].advice;
	return NULL;
}
