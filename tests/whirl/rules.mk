# The fuzzer of WHIRL files and text. Its build ignores checksums, so that changes get past them.

WHIRL_FUZZER := $(BUILD)/fuzz/whirl/fuzzer
WHIRL_FUZZER_SOURCES := tests/whirl/Inputs/fuzz.c $(filter-out %/main.c,\
    $(call sources_in,common/support common/whirl targ_info inline be/vho ir_tools/ir_a2b))

$(BUILD)/objects/whirl-fuzzer/%.o: %.c
	@mkdir -p $(@D)
	@echo "  CLANG $<"
	@clang $(LANGUAGE) $(SANITIZE) -w -fsanitize=fuzzer-no-link -Dexit=leave_input \
	    -D__SANITIZE_ADDRESS__ -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -MMD -MP -c $< -o $@

$(WHIRL_FUZZER): $(WHIRL_FUZZER_SOURCES:%.c=$(BUILD)/objects/whirl-fuzzer/%.o)
	@mkdir -p $(@D)
	@clang $(SANITIZE) -fsanitize=fuzzer -Wl,--wrap=report_crashes $^ $(COMMON_LIBRARIES) -o $@

# In a fresh process every few seconds, because a refused input's memory is never freed.
.PHONY: fuzz-whirl
fuzz-whirl: export ASAN_OPTIONS := detect_leaks=0
fuzz-whirl: all $(WHIRL_FUZZER) ## fuzz WHIRL's readers for FUZZ_SECONDS (needs clang)
	@cp $(LIB)/library*.B $(BUILD)/fuzz/whirl
	@PATH="$(abspath $(BIN)):$$PATH" tests/whirl/Inputs/fuzz_corpus.sh $(BUILD)/fuzz/whirl/corpus
	@cd $(BUILD)/fuzz/whirl && ./fuzzer -fork=1 -ignore_ooms=0 -ignore_timeouts=0 -timeout=30 \
	    -detect_leaks=0 -close_fd_mask=3 -max_len=30000 -max_total_time=$(FUZZ_SECONDS) corpus
