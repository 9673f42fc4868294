libprof_a_SOURCES += \
	common/formats/replay.c \
	common/formats/report/csv.c \
	common/formats/report/folded.c \
	common/formats/report/json.c \
	common/formats/report/labels.c \
	common/formats/report/labels.h \
	common/formats/report/listing.c \
	common/formats/report/listing.h \
	common/formats/report/options.h \
	common/formats/report/pprof.c \
	common/formats/report/stacks.c \
	common/formats/report/stacks.h \
	common/formats/report/svg-page.c \
	common/formats/report/svg-page.h \
	common/formats/report/svg.c \
	common/formats/report/top.c \
	common/formats/report/weights.c \
	common/formats/report/weights.h
