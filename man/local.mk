dist_man_MANS += \
	man/prof-check.1 \
	man/prof-cluster.7 \
	man/prof-cov.1 \
	man/prof-coverage.7 \
	man/prof-diff.1 \
	man/prof-fmt.1 \
	man/prof-gcc.7 \
	man/prof-grep.1 \
	man/prof-inline.1 \
	man/prof-internals.7 \
	man/prof-layout.1 \
	man/prof-llvm-cov.1 \
	man/prof-llvm.1 \
	man/prof-merge.1 \
	man/prof-order.1 \
	man/prof-overlap.1 \
	man/prof-parse.1 \
	man/prof-remap.1 \
	man/prof-run.1 \
	man/prof-scale.1 \
	man/prof-speed.7 \
	man/prof-stream.5 \
	man/prof-supplement.1 \
	man/prof-trim-cold.1 \
	man/prof.7 \
	man/prof.mk.5
