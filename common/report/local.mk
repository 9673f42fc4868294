libprof_a_SOURCES += \
	common/report/allocations.c \
	common/report/assets.h \
	common/report/csv.c \
	common/report/demangle.c \
	common/report/demangle.h \
	common/report/folded.c \
	common/report/gcov-names.c \
	common/report/gcov-names.h \
	common/report/json.c \
	common/report/labels.c \
	common/report/labels.h \
	common/report/pprof.c \
	common/report/regex-list.c \
	common/report/regex-list.h \
	common/report/replay.c \
	common/report/replay.h \
	common/report/skip-frames.c \
	common/report/skip-frames.h \
	common/report/stacks.c \
	common/report/stacks.h \
	common/report/svg.c \
	common/report/text-table.c \
	common/report/text-table.h \
	common/report/top.c \
	common/report/weights.c \
	common/report/weights.h

# Style sheets and scripts are compiled in, so that the programs need no files beside them.
REPORT_ASSETS = \
	common/report/html/control.js \
	common/report/html/style.css \
	common/report/svg-head.xml \
	common/report/svg.js
nodist_libprof_a_SOURCES = html-assets.c
EXTRA_DIST += $(REPORT_ASSETS) common/report/embed.awk
CLEANFILES += html-assets.c

html-assets.c: common/report/embed.awk $(REPORT_ASSETS)
	$(AM_V_GEN)(cd '$(srcdir)/common/report' && \
		$(AWK) -f embed.awk html/control.js html/style.css svg-head.xml svg.js) >$@.tmp && mv $@.tmp $@
