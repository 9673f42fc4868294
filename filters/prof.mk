# Rules from raw profiles to the files that a compiler reads, and to coverage. See prof.mk(5).
# Set the macros, and include this file after your first rule.

PROF ?= default
PROF_PARSE ?= prof-parse
PROF_MERGE ?= prof-merge
PROF_TRIM ?= prof-trim-cold
PROF_COV ?= prof-cov
PROF_FMT ?= prof-fmt
PROF_RUN ?= prof-run --failure-mode any

PROF_PARSED_ = $(PROF_RAW:.profraw=.prof)
PROF_INPUTS_ = $(PROF_PARSED_) $(PROF_STREAMS)

# A program creates its raw file as it starts, so a rule that runs it can fail and leave one.
.DELETE_ON_ERROR:
.PHONY: prof-coverage prof-clean prof-always
.SUFFIXES: .profraw .prof

# The shell ignores the status of prof-parse, but prof-merge refuses a stream that did not end well.
.profraw.prof:
	$(PROF_PARSE) $(PROF_PARSE_FLAGS) $< | $(PROF_MERGE) --strict -o $@

$(PROF)-merged.prof: $(PROF_INPUTS_) $(PROF)-merge.flags
	$(PROF_MERGE) --strict $(PROF_MERGE_FLAGS) -o $@ $(PROF_INPUTS_) </dev/null

$(PROF)-trimmed.prof: $(PROF)-merged.prof $(PROF)-trim.flags
	$(PROF_TRIM) --strict $(PROF_TRIM_FLAGS) -o $@ $(PROF)-merged.prof

$(PROF).profdata: $(PROF)-merged.prof $(PROF)-fmt.flags
	$(PROF_FMT) --strict -t auto $(PROF_FMT_FLAGS) -o $@ $(PROF)-merged.prof

$(PROF)-trimmed.profdata: $(PROF)-trimmed.prof $(PROF)-fmt.flags
	$(PROF_FMT) --strict -t auto $(PROF_FMT_FLAGS) -o $@ $(PROF)-trimmed.prof

$(PROF)-coverage.prof: $(PROF)-merged.prof $(PROF_OBJECTS) $(PROF)-cov.flags
	$(PROF_COV) --strict $(PROF_COV_FLAGS) -o $@ $(PROF_OBJECTS) <$(PROF)-merged.prof

$(PROF).info: $(PROF)-coverage.prof
	$(PROF_FMT) --strict -t lcov -o $@ $(PROF)-coverage.prof

prof-coverage: $(PROF)-coverage.prof
	@$(PROF_FMT) --strict -t table --uncovered $(PROF)-coverage.prof

# Times cannot show that an input has left the list or that a flag has changed. These files do:
# each holds a step's arguments, and is replaced only when they differ.
PROF_RECORD_ = >$@.new && if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(PROF_PARSED_): $(PROF)-parse.flags

$(PROF)-parse.flags: prof-always
	@printf '%s\n' $(PROF_PARSE_FLAGS) '' $(PROF_RECORD_)

$(PROF)-merge.flags: prof-always
	@printf '%s\n' $(PROF_MERGE_FLAGS) $(PROF_INPUTS_) '' $(PROF_RECORD_)

$(PROF)-trim.flags: prof-always
	@printf '%s\n' $(PROF_TRIM_FLAGS) '' $(PROF_RECORD_)

$(PROF)-cov.flags: prof-always
	@printf '%s\n' $(PROF_COV_FLAGS) $(PROF_OBJECTS) '' $(PROF_RECORD_)

$(PROF)-fmt.flags: prof-always
	@printf '%s\n' $(PROF_FMT_FLAGS) '' $(PROF_RECORD_)

prof-always:

prof-clean:
	rm -f $(PROF_PARSED_) $(PROF)-merged.prof $(PROF)-trimmed.prof
	rm -f $(PROF).profdata $(PROF)-trimmed.profdata
	rm -f $(PROF)-coverage.prof $(PROF).info $(PROF)-cov.flags
	rm -f $(PROF)-parse.flags $(PROF)-merge.flags $(PROF)-trim.flags $(PROF)-fmt.flags
