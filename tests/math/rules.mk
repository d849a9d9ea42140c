# The math library's checker, and the measurements that are too long for `make test`.

PACKAGES += libmpfr-dev
MATH_ACCURACY := $(BUILD)/test-bin/math-accuracy
TEST_PRODUCTS += $(MATH_ACCURACY)

$(MATH_ACCURACY): $(call objects_in,tests/math/support) $$(PTXSIM_ENGINE) $(SUPPORT)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lmpfr -lm -pthread -o $@

.PHONY: math-accuracy math-instructions

MATH_SAMPLES ?= 100000
math-accuracy: all $(MATH_ACCURACY) ## measure the math library's errors on MATH_SAMPLES arguments each
	$(BIN)/nvopencc tests/math/Inputs/kernels.c -o $(BUILD)/math-kernels.ptx
	$(MATH_ACCURACY) -n $(MATH_SAMPLES) $(BUILD)/math-kernels.ptx

math-instructions: all ## count the math library's SASS instructions beside nvcc's
	@$(PYTHON) tests/math/support/count_instructions.py $(BIN)/nvopencc
