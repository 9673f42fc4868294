bin_PROGRAMS += prof-order
prof_order_SOURCES = \
	filters/prof-order/main.c \
	filters/prof-order/partition.c \
	filters/prof-order/partition.h \
	filters/prof-order/traces.c \
	filters/prof-order/traces.h
prof_llvm_SOURCES += filters/prof-llvm/order.c
