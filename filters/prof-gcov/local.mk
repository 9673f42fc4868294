bin_PROGRAMS += prof-gcov

prof_gcov_SOURCES = \
	filters/prof-gcov/count.c \
	filters/prof-gcov/intermediate.c \
	filters/prof-gcov/job.c \
	filters/prof-gcov/job.h \
	filters/prof-gcov/json.c \
	filters/prof-gcov/listing.c \
	filters/prof-gcov/main.c \
	filters/prof-gcov/object.c \
	filters/prof-gcov/object.h \
	filters/prof-gcov/order.c \
	filters/prof-gcov/paths.c \
	filters/prof-gcov/paths.h \
	filters/prof-gcov/report.c \
	filters/prof-gcov/report.h \
	filters/prof-gcov/request.c \
	filters/prof-gcov/request.h \
	filters/prof-gcov/style.h \
	filters/prof-gcov/summary.c \
	filters/prof-gcov/tool.c \
	filters/prof-gcov/version.c \
	filters/prof-gcov/version.h
