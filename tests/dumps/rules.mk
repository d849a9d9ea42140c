# Fuzzing the readers of dumps, on through a phase's passes. AFL++ runs be as a whole program.

DUMP_FUZZED := $(BUILD)/fuzz/be
FUZZ_PHASE ?= WOPT

.PHONY: fuzz-dumps
fuzz-dumps: all ## fuzz --passes for FUZZ_SECONDS; FUZZ_PHASE=CG for CG's dumps (needs afl++)
	@AFL_QUIET=1 $(MAKE) --no-print-directory BUILD=$(DUMP_FUZZED) CC=afl-clang-fast WARNINGS=-w \
	    CFLAGS='$(SANITIZE) -D__SANITIZE_ADDRESS__' $(DUMP_FUZZED)/lib/nvopencc/be
	@cd $(DUMP_FUZZED) && rm -rf corpus found && mkdir corpus && \
	    passes=$$(PATH="$(abspath $(LIB)):$$PATH" \
	        $(PYTHON) $(abspath tests/dumps/Inputs/mutate.py) --corpus corpus $(FUZZ_PHASE)) && \
	    NVOPENCC_VERIFY=1 AFL_CRASH_EXITCODE=4 AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 \
	    AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 \
	    afl-fuzz -i corpus -o found -t 20000 -V $(FUZZ_SECONDS) \
	    -- lib/nvopencc/be --passes=$$passes -fD,@@ -o /dev/null
	@! find $(DUMP_FUZZED)/found -path '*/crashes/id*' -o -path '*/hangs/id*' | grep .
