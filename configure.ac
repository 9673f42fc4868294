AC_PREREQ([2.69])
AC_INIT([prof], [2.0])
AC_CONFIG_SRCDIR([common/base/span.h])
AC_CONFIG_AUX_DIR([.build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall no-define tar-ustar])
AM_SILENT_RULES([yes])

dnl The loops that add counters are plain C, and rely on the vectoriser.
: "${CFLAGS=-O3 -g}"
AC_PROG_CC
: "${ARFLAGS=cr}" "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_SYS_LARGEFILE

dnl PROF_FLAG(FLAG): use a compiler flag if it is taken.
AC_DEFUN([PROF_FLAG], [
	AC_MSG_CHECKING([whether $CC takes $1])
	prof_saved=$CFLAGS
	CFLAGS="$CFLAGS -Werror $1"
	AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
		[AC_MSG_RESULT([yes]); PROF_CFLAGS="$PROF_CFLAGS $1"], [AC_MSG_RESULT([no])])
	CFLAGS=$prof_saved])
PROF_FLAG([-std=c11])
PROF_FLAG([-pthread])
dnl Reports print the same digits on every machine only if a*b+c is rounded twice.
PROF_FLAG([-ffp-contract=off])
dnl Nor may it be held in the x87's wider registers.
AC_MSG_CHECKING([whether $CC computes with the x87])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if !defined __i386__ || defined __SSE2_MATH__
#error no
#endif
int main(void) { return 0; }]])],
	[AC_MSG_RESULT([yes]); PROF_FLAG([-msse2 -mfpmath=sse])], [AC_MSG_RESULT([no])])
PROF_FLAG([-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla])
AC_SUBST([PROF_CFLAGS])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [PROF_CFLAGS="$PROF_CFLAGS -Werror"])

AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads are needed])])
AC_SEARCH_LIBS([log2], [m])

dnl macOS has another name for a file's time in nanoseconds, and shows it only with this macro.
AC_DEFINE([_DARWIN_C_SOURCE])
AC_CHECK_MEMBER([struct stat.st_mtimespec.tv_nsec],
	[AC_DEFINE([st_mtim], [st_mtimespec]) AC_DEFINE([st_ctim], [st_ctimespec])], [], [[
#include <sys/stat.h>
#ifdef st_mtimespec
#error an alias of st_mtim, as on the BSDs
#endif]])

dnl PROF_EXTRA(MACRO, PROLOGUE, BODY): define MACRO if the program links.
AC_DEFUN([PROF_EXTRA], [
	AC_MSG_CHECKING([for $1])
	AC_LINK_IFELSE([AC_LANG_PROGRAM([[$2]], [[$3]])],
		[AC_MSG_RESULT([yes]); AC_DEFINE([$1])], [AC_MSG_RESULT([no])])])
AC_ARG_ENABLE([extras], [AS_HELP_STRING([--disable-extras],
	[use POSIX alone: no Linux calls and no choice of instructions at run time])])
dnl The BSDs declare all that they have unless a standard is named, which hides the number of cores.
AS_IF([test "$enable_extras" = no], [AC_DEFINE([_XOPEN_SOURCE], [700])], [
	AC_DEFINE([_GNU_SOURCE])
	AC_DEFINE([__EXTENSIONS__])
	PROF_EXTRA([HAVE_MADV_HUGEPAGE], [#include <sys/mman.h>],
		[return madvise(0, 0, MADV_HUGEPAGE);])
	PROF_EXTRA([HAVE_SYNC_FILE_RANGE], [#include <fcntl.h>],
		[return sync_file_range(1, 0, 0, SYNC_FILE_RANGE_WRITE);])
	PROF_EXTRA([HAVE_STATX], [#include <sys/stat.h>],
		[struct statx status; return statx(0, "", 0, STATX_BTIME, &status);])
	PROF_EXTRA([HAVE_NOATIME], [#include <fcntl.h>
		#include <sys/statvfs.h>], [return O_NOATIME | ST_NOATIME;])
	PROF_EXTRA([HAVE_F_SETPIPE_SZ], [#include <fcntl.h>], [return fcntl(1, F_SETPIPE_SZ, 0);])
	PROF_EXTRA([HAVE_SCHED_GETAFFINITY], [#include <sched.h>],
		[cpu_set_t set; return sched_getaffinity(0, sizeof set, &set) + CPU_COUNT(&set);])
	PROF_EXTRA([HAVE_AVX2_TARGET],
		[#if !defined __x86_64__ && !defined __i386__
		#error elsewhere clang only warns of the target
		#endif
		__attribute__((target("avx2,bmi2"))) static int wide(void) { return 0; }],
		[return __builtin_cpu_supports("avx2") && wide();])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
