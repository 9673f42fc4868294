libprof_a_SOURCES += \
	common/report/html/branches.c \
	common/report/html/decisions.c \
	common/report/html/file-page.c \
	common/report/html/file-view.h \
	common/report/html/format.c \
	common/report/html/frame.c \
	common/report/html/functions.c \
	common/report/html/heat.c \
	common/report/html/html.c \
	common/report/html/html.h \
	common/report/html/index.c \
	common/report/html/listing.c \
	common/report/html/options.h \
	common/report/html/page-names.c \
	common/report/html/site.h \
	common/report/html/tests.c
