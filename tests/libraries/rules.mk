# The libraries that these programs use. The toolkit brings the others.
PACKAGES += libeigen3-dev libglm-dev librandom123-dev

.PHONY: test-libraries
test-libraries: $(patsubst %,check/%,$(wildcard tests/libraries/slow/*.cu)) ## run the slow library tests

check/%.cu: all
	@PATH="$(abspath $(BIN)):$$PATH" NVOPENCC_VERIFY=1 NEWER_TARGETS= tests/support/check_program \
	    $*.cu -w -I/usr/include/eigen3 --expt-relaxed-constexpr
