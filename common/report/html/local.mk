libprof_a_SOURCES += \
	common/report/html/assets.h \
	common/report/html/branches.c \
	common/report/html/decisions.c \
	common/report/html/file-page.c \
	common/report/html/file-view.h \
	common/report/html/format.c \
	common/report/html/frame.c \
	common/report/html/functions.c \
	common/report/html/html.c \
	common/report/html/html.h \
	common/report/html/index.c \
	common/report/html/listing.c \
	common/report/html/options.h \
	common/report/html/page-names.c \
	common/report/html/site.h \
	common/report/html/tests.c

# The style sheet and the script are compiled in, so that the programs need no files beside them.
HTML_ASSETS = common/report/html/style.css common/report/html/control.js
nodist_libprof_a_SOURCES = html-assets.c
EXTRA_DIST += $(HTML_ASSETS) common/report/html/embed.awk
CLEANFILES += html-assets.c

html-assets.c: common/report/html/embed.awk $(HTML_ASSETS)
	$(AM_V_GEN)(cd '$(srcdir)/common/report/html' && $(AWK) -f embed.awk style.css control.js) \
		>$@.tmp && mv $@.tmp $@
