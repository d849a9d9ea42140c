# nvcc-open, and the program that it has nvcc run in place of cicc.

NVCC_OPEN_SHARED := $(BUILD)/objects/driver/nvcc_open/flags.o $(SUPPORT)
$(eval $(call program,$(BIN)/nvcc-open,$(BUILD)/objects/driver/nvcc_open/main.o $(NVCC_OPEN_SHARED)))
CICC_OBJECTS := $(call objects_in,driver/nvcc_open/cicc) $(BUILD)/objects/driver/process.o
$(eval $(call program,$(LIB)/stand-in/cicc,$(CICC_OBJECTS) $(NVCC_OPEN_SHARED)))

PRODUCTS += $(LIB)/stand-in/wide_integer.ii
$(LIB)/stand-in/wide_integer.ii: driver/nvcc_open/cicc/wide_integer.cuh | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "  CPP   $@"
	@cpp -undef -nostdinc -P $< -o $@

# For the test that CMake takes nvcc-open as its CUDA compiler.
PACKAGES += cmake
