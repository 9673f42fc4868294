libprof_a_SOURCES += \
	common/profile/backlog.c \
	common/profile/backlog.h \
	common/profile/field-order.c \
	common/profile/merge.c \
	common/profile/merge.h \
	common/profile/mix.c \
	common/profile/mix.h \
	common/profile/profile.c \
	common/profile/profile.h \
	common/profile/run-spellings.c \
	common/profile/run-spellings.h \
	common/profile/runs.c \
	common/profile/runs.h \
	common/profile/same-shape.c \
	common/profile/scale.c \
	common/profile/scale.h \
	common/profile/shapes.c \
	common/profile/shapes.h \
	common/profile/spelling.c \
	common/profile/spelling.h \
	common/profile/sum.c \
	common/profile/sum.h \
	common/profile/summary.c \
	common/profile/summary.h \
	common/profile/table.c \
	common/profile/table.h
