PACKAGES += meson

# The fuzzer of the fatbin and cubin readers. It starts from one fatbin for each compression.

FATBIN_FUZZER := $(BUILD)/fuzz/fatbin

$(FATBIN_FUZZER): tests/runtime/Inputs/fuzz_fatbin.c ir_tools/ptxsim/runtime/fatbin.c \
                  ir_tools/ptxsim/runtime/cubin.c ir_tools/ptxsim/runtime/frames.c \
                  $(call sources_in,common/support)
	@mkdir -p $@-corpus
	clang $(LANGUAGE) $(SANITIZE) -w -fsanitize=fuzzer -D__SANITIZE_ADDRESS__ $^ \
	    -lelf -lzstd -llz4 -lm -o $@

.PHONY: fuzz-fatbin
fuzz-fatbin: $(FATBIN_FUZZER) ## fuzz the fatbin reader for FUZZ_SECONDS (needs clang and nvcc)
	@ptxas -arch=sm_90 tests/runtime/Inputs/kernels.ptx -o $<.cubin
	@for mode in none speed size; do \
	    fatbinary -64 --compress-mode=$$mode --create=$<-corpus/$$mode \
	        --image3=kind=elf,sm=90,file=$<.cubin \
	        --image3=kind=ptx,sm=75,file=tests/runtime/Inputs/kernels.ptx \
	        --image3=kind=ptx,sm=100,file=tests/runtime/Inputs/kernels.ptx || exit; done
	@cd $(BUILD)/fuzz && ./fatbin -timeout=20 -rss_limit_mb=4096 -max_total_time=$(FUZZ_SECONDS) \
	    fatbin-corpus
