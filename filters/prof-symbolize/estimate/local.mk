prof_symbolize_SOURCES += \
	filters/prof-symbolize/estimate/cases.c \
	filters/prof-symbolize/estimate/cases.h \
	filters/prof-symbolize/estimate/estimate.c \
	filters/prof-symbolize/estimate/estimate.h \
	filters/prof-symbolize/estimate/graph.c \
	filters/prof-symbolize/estimate/graph.h \
	filters/prof-symbolize/estimate/indirect.c \
	filters/prof-symbolize/estimate/indirect.h \
	filters/prof-symbolize/estimate/live.c \
	filters/prof-symbolize/estimate/live.h \
	filters/prof-symbolize/estimate/network.c \
	filters/prof-symbolize/estimate/network.h \
	filters/prof-symbolize/estimate/routine.c \
	filters/prof-symbolize/estimate/routine.h
