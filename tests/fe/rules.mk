# Fuzzing gfec. Its state is global and it never frees, so AFL++ runs it as a whole program.

FUZZED := $(BUILD)/fuzz/gfec
FUZZ_SUFFIX ?= i

.PHONY: fuzz-c
fuzz-c: ## fuzz gfec for FUZZ_SECONDS; FUZZ_SUFFIX=gpu for nvcc's dialect (needs afl++)
	@AFL_QUIET=1 $(MAKE) --no-print-directory BUILD=$(FUZZED) CC=afl-clang-fast WARNINGS=-w \
	    CFLAGS='$(SANITIZE) -D__SANITIZE_ADDRESS__' \
	    $(addprefix $(FUZZED)/lib/nvopencc/,gfec prelude.i prelude-lowered.i)
	@mkdir -p $(FUZZED)/corpus && $(PYTHON) tests/fe/Inputs/mutate.py --corpus $(FUZZED)/corpus
	@grep -o '"[^"]*"' fe/c/lex/tokens.def >$(FUZZED)/words
	@cd $(FUZZED) && rm -rf found && NVOPENCC_VERIFY=1 AFL_CRASH_EXITCODE=4 AFL_NO_UI=1 \
	    AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 \
	    afl-fuzz -i corpus -o found -x words -e $(FUZZ_SUFFIX) -t 20000 -V $(FUZZ_SECONDS) \
	    -- lib/nvopencc/gfec @@ -o /dev/null
	@! find $(FUZZED)/found -path '*/crashes/id*' -o -path '*/hangs/id*' | grep .
