prof_symbolize_SOURCES += \
	filters/prof-symbolize/contexts/attribute-lines.c \
	filters/prof-symbolize/contexts/attribute-probes.c \
	filters/prof-symbolize/contexts/attribute.h \
	filters/prof-symbolize/contexts/build.c \
	filters/prof-symbolize/contexts/by-probe.c \
	filters/prof-symbolize/contexts/by-probe.h \
	filters/prof-symbolize/contexts/callers.c \
	filters/prof-symbolize/contexts/callers.h \
	filters/prof-symbolize/contexts/chain.c \
	filters/prof-symbolize/contexts/chain.h \
	filters/prof-symbolize/contexts/context-tree.c \
	filters/prof-symbolize/contexts/context-tree.h \
	filters/prof-symbolize/contexts/contexts.h \
	filters/prof-symbolize/contexts/preinline.c \
	filters/prof-symbolize/contexts/preinline.h \
	filters/prof-symbolize/contexts/recording.c \
	filters/prof-symbolize/contexts/sizes.c \
	filters/prof-symbolize/contexts/sizes.h \
	filters/prof-symbolize/contexts/tail-calls.c \
	filters/prof-symbolize/contexts/tail-calls.h \
	filters/prof-symbolize/contexts/unwind.c \
	filters/prof-symbolize/contexts/unwind.h
