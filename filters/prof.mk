# Rules from raw profiles and recordings to the files that a compiler reads, and to coverage.
# Set the macros, and include this file after your first rule. See prof.mk(5).

PROF ?= default
PROF_PARSE ?= prof-parse
PROF_MERGE ?= prof-merge
PROF_SCALE ?= prof-scale
PROF_TRIM ?= prof-trim-cold
PROF_COV ?= prof-cov
PROF_SYMBOLIZE ?= prof-symbolize
PROF_FMT ?= prof-fmt
PROF_RUN ?= prof-run --failure-mode any

# Runs a program of GCC's so that its .gcda files go to a new tree, which is the rule's target.
# Make deletes no directory after a failure, so this does.
# The path is made absolute, since the program may change its directory before it writes.
PROF_GCC_RUN ?= sh -c 'case $$0 in (/*) tree=$$0;; (*) tree=$$PWD/$$0;; esac; rm -rf "$$tree"; \
	GCOV_PREFIX="$$tree" "$$@" || { rm -rf "$$tree"; exit 1; }' $@

PROF_FIRST_ = $(PROF_RAW) $(PROF_GCDA) $(PROF_PERF) $(PROF_STREAMS)
PROF_PARSED_ = $(PROF_RAW:.profraw=.prof) $(PROF_GCDA:.gcda=.prof) $(PROF_PERF:.data=.prof)
PROF_INPUTS_ = $(PROF_PARSED_) $(PROF_STREAMS)
PROF_CS_PARSED_ = $(PROF_CS_RAW:.profraw=.prof)
PROF_CS_INPUTS_ = $(PROF_CS_PARSED_) $(PROF_CS_STREAMS)

# A program creates its raw file as it starts, so a rule that runs it can fail and leave one.
.DELETE_ON_ERROR:
.PHONY: prof-coverage prof-clean prof-always
.SUFFIXES: .data .gcda .profraw .prof

# The shell ignores the status of prof-parse, but prof-merge refuses a stream that did not end well.
.profraw.prof:
	$(PROF_PARSE) --abbreviate $(PROF_PARSE_FLAGS) $< | $(PROF_MERGE) --strict -o $@

.gcda.prof:
	$(PROF_PARSE) --abbreviate $(PROF_PARSE_FLAGS) $< | $(PROF_MERGE) --strict -o $@

.data.prof:
	$(PROF_PARSE) $(PROF_PARSE_FLAGS) $< | $(PROF_MERGE) --strict -o $@

# Lists the streams to merge in TARGET.inputs. They are the shell's arguments, except that those
# which have a weight are replaced by TARGET.scaled, which holds a scaled copy of each.
PROF_WEIGH_ = rm -f $@.scaled; for input do \
	weight=; for entry in $(PROF_WEIGHTS) ''; do case $$entry in \
		*,"$$input" | *,"$${input%.prof}.profraw" | *,"$${input%.prof}.gcda" | \
		*,"$${input%.prof}.data") \
			weight=$${entry%%,*};; \
	esac; done; \
	if test -z "$$weight"; then echo "$$input"; continue; fi; \
	test -f $@.scaled || echo $@.scaled; \
	$(PROF_SCALE) --strict -w "$$weight" "$$input" >>$@.scaled || exit; \
	done >$@.inputs

$(PROF)-merged.prof: $(PROF_INPUTS_) $(PROF)-merge.flags
	@set -- $(PROF_INPUTS_); $(PROF_WEIGH_)
	$(PROF_MERGE) --strict $(PROF_MERGE_FLAGS) -o $@ $$(cat $@.inputs) </dev/null
	@rm -f $@.inputs $@.scaled

$(PROF)-cs-merged.prof: $(PROF_CS_INPUTS_) $(PROF)-cs-merge.flags
	@set -- $(PROF_CS_INPUTS_); $(PROF_WEIGH_)
	$(PROF_MERGE) --strict $(PROF_MERGE_FLAGS) -o $@ $$(cat $@.inputs) </dev/null
	@rm -f $@.inputs $@.scaled

$(PROF)-trimmed.prof: $(PROF)-merged.prof $(PROF)-trim.flags
	$(PROF_TRIM) --strict $(PROF_TRIM_FLAGS) -o $@ $(PROF)-merged.prof

$(PROF).profdata: $(PROF)-merged.prof $(PROF)-fmt.flags
	$(PROF_FMT) --strict -t auto $(PROF_FMT_FLAGS) -o $@ $(PROF)-merged.prof

$(PROF)-trimmed.profdata: $(PROF)-trimmed.prof $(PROF)-fmt.flags
	$(PROF_FMT) --strict -t auto $(PROF_FMT_FLAGS) -o $@ $(PROF)-trimmed.prof

# The final build of context-sensitive PGO reads both rounds from one file.
$(PROF)-cs.profdata: $(PROF)-merged.prof $(PROF)-cs-merged.prof $(PROF)-fmt.flags
	$(PROF_FMT) --strict -t auto $(PROF_FMT_FLAGS) -o $@ $(PROF)-merged.prof $(PROF)-cs-merged.prof

# The old tree goes first, so that no file of an object that has left the program stays in it.
$(PROF)-gcda: $(PROF)-merged.prof
	rm -rf $@
	$(PROF_FMT) --strict -t gcda -o $@ $(PROF)-merged.prof

$(PROF)-samples.prof: $(PROF)-merged.prof $(PROF_OBJECTS) $(PROF)-symbolize.flags
	$(PROF_SYMBOLIZE) --strict $(PROF_SYMBOLIZE_FLAGS) -o $@ $(PROF_OBJECTS) <$(PROF)-merged.prof

$(PROF).afdo: $(PROF)-samples.prof $(PROF)-fmt.flags
	$(PROF_FMT) --strict -t extbinary $(PROF_FMT_FLAGS) -o $@ $(PROF)-samples.prof

$(PROF)-gcc.afdo: $(PROF)-samples.prof $(PROF)-fmt.flags
	$(PROF_FMT) --strict -t gcc $(PROF_FMT_FLAGS) -o $@ $(PROF)-samples.prof

$(PROF)-coverage.prof: $(PROF)-merged.prof $(PROF_OBJECTS) $(PROF)-cov.flags
	$(PROF_COV) --strict $(PROF_COV_FLAGS) -o $@ $(PROF_OBJECTS) <$(PROF)-merged.prof

$(PROF).info: $(PROF)-coverage.prof
	$(PROF_FMT) --strict -t lcov -o $@ $(PROF)-coverage.prof

prof-coverage: $(PROF)-coverage.prof
	@$(PROF_FMT) --strict -t table --uncovered $(PROF)-coverage.prof

# Times cannot show that an input has left the list or that a flag has changed. These files do:
# each holds a step's arguments, and is replaced only when they differ.
PROF_RECORD_ = >$@.new && if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

# Prints the entries of PROF_WEIGHTS that are for the shell's arguments. It fails on an entry that is
# for no input of either round, since a misspelt name would silently leave its run unweighted, and
# on a second entry for one input.
PROF_OWN_WEIGHTS_ = weighted=; for entry in $(PROF_WEIGHTS) ''; do \
	test -n "$$entry" || continue; known=; \
	for input in $(PROF_FIRST_) $(PROF_CS_RAW) $(PROF_CS_STREAMS) ''; do \
		case $$entry in (?*,"$$input") known=$$input;; esac; \
	done; \
	test -n "$$known" || { \
		echo "PROF_WEIGHTS: expected WEIGHT,FILE for one of the inputs, found $$entry" >&2; \
		exit 1; }; \
	case "$$weighted " in (*" $$known "*) \
		echo "PROF_WEIGHTS: $$known has two weights" >&2; exit 1;; \
	esac; \
	weighted="$$weighted $$known"; \
	for input do case $$entry in (*,"$$input") echo "$$entry";; esac; done; \
	done

$(PROF_PARSED_) $(PROF_CS_PARSED_): $(PROF)-parse.flags

$(PROF)-parse.flags: prof-always
	@printf '%s\n' $(PROF_PARSE_FLAGS) '' $(PROF_RECORD_)

$(PROF)-merge.flags: prof-always
	@set -- $(PROF_FIRST_); weights=$$($(PROF_OWN_WEIGHTS_)) && \
	printf '%s\n' $(PROF_MERGE_FLAGS) $(PROF_INPUTS_) $$weights '' $(PROF_RECORD_)

$(PROF)-cs-merge.flags: prof-always
	@set -- $(PROF_CS_RAW) $(PROF_CS_STREAMS); weights=$$($(PROF_OWN_WEIGHTS_)) && \
	printf '%s\n' $(PROF_MERGE_FLAGS) $(PROF_CS_INPUTS_) $$weights '' $(PROF_RECORD_)

$(PROF)-trim.flags: prof-always
	@printf '%s\n' $(PROF_TRIM_FLAGS) '' $(PROF_RECORD_)

$(PROF)-cov.flags: prof-always
	@printf '%s\n' $(PROF_COV_FLAGS) $(PROF_OBJECTS) '' $(PROF_RECORD_)

$(PROF)-symbolize.flags: prof-always
	@printf '%s\n' $(PROF_SYMBOLIZE_FLAGS) $(PROF_OBJECTS) '' $(PROF_RECORD_)

$(PROF)-fmt.flags: prof-always
	@printf '%s\n' $(PROF_FMT_FLAGS) '' $(PROF_RECORD_)

prof-always:

prof-clean:
	rm -f $(PROF_PARSED_) $(PROF)-merged.prof $(PROF)-trimmed.prof
	rm -f $(PROF).profdata $(PROF)-trimmed.profdata
	rm -f $(PROF_CS_PARSED_) $(PROF)-cs-merged.prof $(PROF)-cs.profdata $(PROF)-cs-merge.flags
	rm -f $(PROF)-merged.prof.inputs $(PROF)-merged.prof.scaled
	rm -f $(PROF)-cs-merged.prof.inputs $(PROF)-cs-merged.prof.scaled
	rm -rf $(PROF)-gcda
	rm -f $(PROF)-samples.prof $(PROF).afdo $(PROF)-gcc.afdo $(PROF)-symbolize.flags
	rm -f $(PROF)-coverage.prof $(PROF).info $(PROF)-cov.flags
	rm -f $(PROF)-parse.flags $(PROF)-merge.flags $(PROF)-trim.flags $(PROF)-fmt.flags
