libprof_a_SOURCES += \
	common/formats/instr/contents.c \
	common/formats/instr/contents.h \
	common/formats/instr/flags.c \
	common/formats/instr/flags.h \
	common/formats/instr/function.c \
	common/formats/instr/function.h \
	common/formats/instr/indexed-parts.c \
	common/formats/instr/indexed-parts.h \
	common/formats/instr/indexed-read.c \
	common/formats/instr/indexed-write.c \
	common/formats/instr/indexed.h \
	common/formats/instr/options.h \
	common/formats/instr/sections.c \
	common/formats/instr/sections.h \
	common/formats/instr/show-function.c \
	common/formats/instr/show-function.h \
	common/formats/instr/show.c \
	common/formats/instr/show.h \
	common/formats/instr/survey.c \
	common/formats/instr/survey.h \
	common/formats/instr/text-read.c \
	common/formats/instr/text-write.c \
	common/formats/instr/text.h \
	common/formats/instr/traces.c \
	common/formats/instr/traces.h
