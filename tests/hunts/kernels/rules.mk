# The hunt for wrong code in generated kernels. `make test` runs a few of them.

KERNELS_HOST := $(BUILD)/test-bin/kernels_host
TEST_PRODUCTS += $(KERNELS_HOST)

$(KERNELS_HOST): $(BUILD)/objects/tests/hunts/kernels/Inputs/host.o $(LIB)/ptxsim/libcudart.so.13
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -rdynamic $^ -o $@

.PHONY: hunt-kernels
hunt-kernels: all $(KERNELS_HOST) ## check 5,000 random kernels against the host (HUNT=--help)
	@PATH="$(abspath $(BIN)):$(abspath $(BUILD))/test-bin:$$PATH" \
	    $(PYTHON) -B tests/hunts/kernels/hunt.py --count 5000 --keep $(BUILD)/hunt-kernels $(HUNT)
