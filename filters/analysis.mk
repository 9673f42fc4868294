bin_PROGRAMS += prof-order prof-overlap prof-supplement
dist_man_MANS += man/prof-order.1 man/prof-overlap.1 man/prof-supplement.1
prof_order_SOURCES = \
	filters/prof-order/main.c \
	filters/prof-order/partition.c \
	filters/prof-order/partition.h \
	filters/prof-order/traces.c \
	filters/prof-order/traces.h
prof_overlap_SOURCES = \
	filters/prof-overlap/functions.c \
	filters/prof-overlap/functions.h \
	filters/prof-overlap/instr.c \
	filters/prof-overlap/instr.h \
	filters/prof-overlap/main.c \
	filters/prof-overlap/overlap.h \
	filters/prof-overlap/report.c \
	filters/prof-overlap/report.h \
	filters/prof-overlap/sample.c \
	filters/prof-overlap/sample.h
prof_supplement_SOURCES = \
	filters/prof-supplement/candidates.c \
	filters/prof-supplement/candidates.h \
	filters/prof-supplement/main.c
prof_llvm_SOURCES += filters/prof-llvm/order.c filters/prof-llvm/overlap.c
