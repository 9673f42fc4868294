# One non-recursive build. Each folder lists its own files in a local.mk.
AM_CPPFLAGS = -I$(srcdir)/common
AM_CFLAGS = $(PROF_CFLAGS)
LDADD = libprof.a

noinst_LIBRARIES = libprof.a
libprof_a_SOURCES =
bin_PROGRAMS =
check_PROGRAMS =
dist_man_MANS =
EXTRA_DIST =
CLEANFILES =

# The layers of common/, lowest first. Each uses only those above it in this list.
include common/base/local.mk
include common/codec/local.mk
include common/object/local.mk
