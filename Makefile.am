# One non-recursive build. Each folder lists its own files in a local.mk.
AM_CPPFLAGS = -I$(srcdir)/common
AM_CFLAGS = $(PROF_CFLAGS)
LDADD = libprof.a

noinst_LIBRARIES = libprof.a
libprof_a_SOURCES =
bin_PROGRAMS =
check_PROGRAMS =
dist_man_MANS =
dist_pkgdata_DATA =
EXTRA_DIST =
CLEANFILES =

# The layers of common/, lowest first. Each may use only those above it in this list, which
# t/system/layers.bats checks.
include common/base/local.mk
include common/codec/local.mk
include common/io/local.mk
include common/object/local.mk
include common/stream/local.mk
include common/gcov/local.mk
include common/profile/local.mk
include common/samples/local.mk
include common/heap/local.mk
include common/coverage/local.mk
include common/formats/shared/local.mk
include common/formats/sample/local.mk
include common/formats/heap/local.mk
include common/formats/instr/local.mk
include common/formats/raw/local.mk
include common/formats/covmap/local.mk
include common/formats/gcov/local.mk
include common/formats/lcov/local.mk
include common/formats/perf/local.mk
include common/presum/local.mk
include common/report/local.mk
include common/report/coverage/local.mk
include common/report/html/local.mk
include common/registry/local.mk
include common/program/local.mk
include common/batch/local.mk
include common/dropin/local.mk

include filters/local.mk
include filters/prof-cov/local.mk
include filters/prof-gcov/local.mk
include filters/prof-grep/local.mk
include filters/prof-llvm-cov/local.mk
include filters/prof-symbolize/local.mk
include filters/completion/local.mk
include man/local.mk
include t/local.mk
include t/bench/local.mk
include t/port/local.mk
include t/fuzz/local.mk
