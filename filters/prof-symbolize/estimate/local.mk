prof_symbolize_SOURCES += \
	filters/prof-symbolize/estimate/estimate.c \
	filters/prof-symbolize/estimate/estimate.h
