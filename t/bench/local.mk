# Measurements, which are no part of "make check". Set these on make's command line.
PYTHON = python3
BENCH_SEED = 1
BENCH_SCALE = 1
BENCH_RUNS = 3
# Workloads are kept here from one run to the next; "make clean-bench" removes the default ones.
BENCH_DIR = bench-data/seed$(BENCH_SEED)-scale$(BENCH_SCALE)
# The rows of "make bench", by name, and of "make bench-growth", by a regular expression.
BENCH_JOBS =
BENCH_ONLY =

BENCH_ARGUMENTS = --scale $(BENCH_SCALE) --runs $(BENCH_RUNS) . '$(BENCH_DIR)'

bench: all
	$(PYTHON) -B '$(srcdir)/t/bench/race.py' --seed $(BENCH_SEED) $(BENCH_ARGUMENTS) $(BENCH_JOBS)

bench-growth: all
	$(PYTHON) -B '$(srcdir)/t/bench/growth.py' --only '$(BENCH_ONLY)' $(BENCH_ARGUMENTS)

clean-bench:
	rm -rf bench-data

distclean-local: clean-bench

.PHONY: bench bench-growth clean-bench

include t/cluster/local.mk
