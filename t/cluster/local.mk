recipedir = $(pkgdatadir)
dist_recipe_SCRIPTS = t/cluster/prof-parallel
dist_recipe_DATA = t/cluster/prof-spark.py

# Starts a cluster of two executors on this machine. Needs spark-submit on the PATH.
check-spark: all
	PROF_BUILD='$(abs_builddir)' PROF_NO_SKIP=1 bats $(BATSFLAGS) '$(srcdir)/t/cluster'

.PHONY: check-spark
