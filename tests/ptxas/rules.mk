# The programs that test the table of forms, and the passes after register allocation.
SASS_FORMS := $(BUILD)/test-bin/sass-forms
SASS_ASSEMBLE := $(BUILD)/test-bin/sass-assemble
TEST_PRODUCTS += $(SASS_FORMS) $(SASS_ASSEMBLE)

$(SASS_FORMS): $(BUILD)/objects/tests/ptxas/Inputs/forms.o $(BUILD)/objects/be/sass/finish/accesses.o \
               $$(SASS_TARGET) $(COMMON)
$(SASS_ASSEMBLE): $(BUILD)/objects/tests/ptxas/Inputs/assemble.o $$(SASS_FINISH) $$(SASS_TARGET) $(COMMON)
$(SASS_FORMS) $(SASS_ASSEMBLE):
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMMON_LIBRARIES) -o $@

OPEN_FUZZED := $(BUILD)/fuzz/ptxas-open

.PHONY: fuzz-ptxas-open hunt-ptx
fuzz-ptxas-open: ## give ptxas-open spoiled PTX for FUZZ_SECONDS
	@$(MAKE) --no-print-directory BUILD=$(OPEN_FUZZED) CFLAGS='$(SANITIZE)' $(OPEN_FUZZED)/bin/ptxas-open
	@ASAN_OPTIONS=detect_leaks=0 PATH="$(abspath $(OPEN_FUZZED))/bin:$$PATH" \
	    $(PYTHON) -B tests/ptxas/Inputs/mutate.py $(OPEN_FUZZED)/found --seconds $(FUZZ_SECONDS)

hunt-ptx: all ## check ptxas-open on 1,000 random kernels in PTX (HUNT=--help)
	@NVOPENCC_VERIFY=1 PATH="$(abspath $(BIN)):$$PATH" \
	    $(PYTHON) -B tests/ptxas/Inputs/agree.py $(BUILD)/hunt-ptx --random 1000 $(HUNT)
