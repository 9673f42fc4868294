libprof_a_SOURCES += \
	common/dropin/explain.c \
	common/dropin/pipeline.c \
	common/dropin/pipeline.h \
	common/dropin/response-files.c \
	common/dropin/response-files.h \
	common/dropin/run.c
