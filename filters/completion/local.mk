# What fits the programs into a shell: completions, and a directory to put on PATH.
bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
nodist_bashcompletion_DATA = filters/completion/prof
nodist_zshcompletion_DATA = filters/completion/_prof

COMPLETION_PARTS = filters/completion/offer.awk filters/completion/offer.sh
EXTRA_DIST += $(COMPLETION_PARTS) filters/completion/prof.bash filters/completion/prof.zsh
CLEANFILES += $(nodist_bashcompletion_DATA) $(nodist_zshcompletion_DATA)

# Each completion stands alone, so that it works wherever it is moved.
COMPLETION_DIR = $(srcdir)/filters/completion
EXPAND_COMPLETION = \
	sed -e '/^@offer.sh@$$/r $(COMPLETION_DIR)/offer.sh' -e '/^@offer.sh@$$/d' | \
	sed -e '/^@offer.awk@$$/r $(COMPLETION_DIR)/offer.awk' -e '/^@offer.awk@$$/d' \
		-e "s/@programs@/$$(echo $(bin_PROGRAMS))/"

filters/completion/prof: filters/completion/prof.bash $(COMPLETION_PARTS) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && <'$(COMPLETION_DIR)/prof.bash' $(EXPAND_COMPLETION) >$@

filters/completion/_prof: filters/completion/prof.zsh $(COMPLETION_PARTS) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && <'$(COMPLETION_DIR)/prof.zsh' $(EXPAND_COMPLETION) >$@

# bash-completion looks for a file with the name of the command.
install-data-hook:
	cd '$(DESTDIR)$(bashcompletiondir)' && for program in $(bin_PROGRAMS); do \
		rm -f $$program && $(LN_S) prof $$program || exit; \
	done

# The names that builds look for. Some ask for the gcov of their compiler's release.
LLVM_LINKS = llvm-profdata llvm-cov llvm-profgen create_llvm_prof create_gcov
GCOV_LINKS = $$(for release in '' -8 -9 -10 -11 -12 -13 -14 -15 -16; do \
	echo gcov$$release gcov-tool$$release; done)

# The links are relative, so that the prefix can be moved.
install-exec-hook:
	$(MKDIR_P) '$(DESTDIR)$(pkglibexecdir)'
	to=$$(cd '$(DESTDIR)$(bindir)' && pwd -P)/ && cd '$(DESTDIR)$(pkglibexecdir)' && \
	shared=$$(pwd -P) && up= && \
	while test "$${to#"$$shared"/}" = "$$to"; do shared=$${shared%/*} up=../$$up; done && \
	for link in $(LLVM_LINKS) $(GCOV_LINKS); do \
		case $$link in gcov*) program=prof-gcov ;; *) program=prof-llvm ;; esac; \
		rm -f $$link && $(LN_S) "$$up$${to#"$$shared"/}$$program" $$link || exit; \
	done

uninstall-hook:
	for link in $(LLVM_LINKS) $(GCOV_LINKS); do rm -f '$(DESTDIR)$(pkglibexecdir)'/$$link; done
	for program in $(bin_PROGRAMS); do rm -f '$(DESTDIR)$(bashcompletiondir)'/$$program; done
	rmdir '$(DESTDIR)$(pkglibexecdir)' '$(DESTDIR)$(pkgdatadir)' 2>/dev/null || :
