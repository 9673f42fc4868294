libprof_a_SOURCES += \
	common/dropin/explain.c \
	common/dropin/pipeline.c \
	common/dropin/pipeline.h \
	common/dropin/run.c
