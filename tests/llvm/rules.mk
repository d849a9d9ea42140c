# Fuzzing llfe. Like gfec, it runs under AFL++ as a whole program.

FUZZED_LLFE := $(BUILD)/fuzz/llfe

.PHONY: fuzz-llvm
fuzz-llvm: all ## fuzz llfe for FUZZ_SECONDS (needs afl++)
	@AFL_QUIET=1 $(MAKE) --no-print-directory BUILD=$(FUZZED_LLFE) CC=afl-clang-fast WARNINGS=-w \
	    CFLAGS='$(SANITIZE) -D__SANITIZE_ADDRESS__' $(FUZZED_LLFE)/lib/nvopencc/llfe
	@cp $(LIB)/library.B $(FUZZED_LLFE)/lib/nvopencc/ && mkdir -p $(FUZZED_LLFE)/corpus
	@for file in tests/llvm/*.ll; do grep -v '^;' $$file >$(FUZZED_LLFE)/corpus/$${file##*/}; done
	@for seed in 1 2 3 4 5 6 7 8; do $(PYTHON) -B tests/hunts/llvm_ir.py --print --size 3 \
	    --first $$seed >$(FUZZED_LLFE)/corpus/random$$seed.ll; done
	@grep -rho '"[a-z_.0-9]\{2,\}"' fe/llvm | sort -u >$(FUZZED_LLFE)/words
	@cd $(FUZZED_LLFE) && rm -rf found && NVOPENCC_VERIFY=1 AFL_CRASH_EXITCODE=4 AFL_NO_UI=1 \
	    AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 \
	    afl-fuzz -i corpus -o found -x words -e ll -t 20000 -V $(FUZZ_SECONDS) \
	    -- lib/nvopencc/llfe @@ -o /dev/null
	@! find $(FUZZED_LLFE)/found -path '*/crashes/id*' -o -path '*/hangs/id*' | grep .
