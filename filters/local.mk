bin_PROGRAMS += \
	prof-check \
	prof-diff \
	prof-fmt \
	prof-grep \
	prof-inline \
	prof-layout \
	prof-llvm \
	prof-merge \
	prof-order \
	prof-overlap \
	prof-parse \
	prof-remap \
	prof-run \
	prof-scale \
	prof-supplement \
	prof-total \
	prof-trim-cold

prof_check_SOURCES = filters/prof-check.c
prof_diff_SOURCES = \
	filters/prof-diff/changes.c \
	filters/prof-diff/changes.h \
	filters/prof-diff/drift.c \
	filters/prof-diff/drift.h \
	filters/prof-diff/gates.c \
	filters/prof-diff/gates.h \
	filters/prof-diff/lines.c \
	filters/prof-diff/lines.h \
	filters/prof-diff/losses.c \
	filters/prof-diff/losses.h \
	filters/prof-diff/main.c \
	filters/prof-diff/moves.c \
	filters/prof-diff/moves.h \
	filters/prof-diff/report.c \
	filters/prof-diff/report.h \
	filters/prof-diff/sets.c \
	filters/prof-diff/sets.h
prof_fmt_SOURCES = filters/prof-fmt.c
prof_inline_SOURCES = \
	filters/prof-inline/decide.c \
	filters/prof-inline/decide.h \
	filters/prof-inline/log.c \
	filters/prof-inline/log.h \
	filters/prof-inline/main.c \
	filters/prof-inline/remarks.c \
	filters/prof-inline/remarks.h
prof_layout_SOURCES = filters/prof-layout.c
include filters/prof-llvm/local.mk
prof_merge_SOURCES = filters/prof-merge.c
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
	filters/prof-overlap/sample-report.c \
	filters/prof-overlap/sample-report.h \
	filters/prof-overlap/sample.c \
	filters/prof-overlap/sample.h
prof_parse_SOURCES = \
	filters/prof-parse/classify.c \
	filters/prof-parse/classify.h \
	filters/prof-parse/job.c \
	filters/prof-parse/job.h \
	filters/prof-parse/main.c \
	filters/prof-parse/outcome.c \
	filters/prof-parse/outcome.h
prof_remap_SOURCES = filters/prof-remap.c
prof_run_SOURCES = \
	filters/prof-run/collector.c \
	filters/prof-run/collector.h \
	filters/prof-run/command.c \
	filters/prof-run/command.h \
	filters/prof-run/main.c \
	filters/prof-run/spool.c \
	filters/prof-run/spool.h \
	filters/prof-run/tally.c \
	filters/prof-run/tally.h \
	filters/prof-run/watchdog.c \
	filters/prof-run/watchdog.h
prof_scale_SOURCES = filters/prof-scale.c
prof_supplement_SOURCES = \
	filters/prof-supplement/candidates.c \
	filters/prof-supplement/candidates.h \
	filters/prof-supplement/main.c \
	filters/prof-supplement/warm.c \
	filters/prof-supplement/warm.h
prof_total_SOURCES = \
	filters/prof-total/candidates.c \
	filters/prof-total/candidates.h \
	filters/prof-total/ledger.c \
	filters/prof-total/ledger.h \
	filters/prof-total/main.c
prof_trim_cold_SOURCES = \
	filters/prof-trim-cold/main.c \
	filters/prof-trim-cold/parts.c \
	filters/prof-trim-cold/parts.h

dist_pkgdata_DATA += filters/prof.mk
