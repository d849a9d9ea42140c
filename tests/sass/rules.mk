# The fuzzer of ptxsim's engine for machine code.

SASS_FUZZER := $(BUILD)/fuzz/sass

$(SASS_FUZZER): tests/sass/Inputs/fuzz.c $(call sources_in,common/support) \
                $$(patsubst $(BUILD)/objects/%.o,%.c,$$(PTXSIM_OBJECTS) $$(SASS_OBJECTS))
	@mkdir -p $@-corpus
	clang $(LANGUAGE) $(SANITIZE) -w -fsanitize=fuzzer -Wl,--wrap=_exit,--wrap=run_sass_warp $^ \
	    -lelf -lm -o $@

# In a fresh process every few seconds, because a listing is never freed.
.PHONY: fuzz-sass
fuzz-sass: export ASAN_OPTIONS := detect_leaks=0
fuzz-sass: $(SASS_FUZZER) ## fuzz ptxsim's reading of cubins and listings (needs clang and ptxas)
	@PATH="$(abspath $(BIN)):$$PATH" $(PYTHON) -B tests/sass/Inputs/fuzz_corpus.py $<-corpus
	@cd $(BUILD)/fuzz && ./sass -fork=1 -ignore_timeouts=0 -timeout=20 -malloc_limit_mb=20000 \
	    -detect_leaks=0 -close_fd_mask=3 -max_len=8000 -max_total_time=$(FUZZ_SECONDS) sass-corpus
