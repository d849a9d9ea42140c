# The stand-in CUDA runtime, once for each release that it serves. Programs ask for symbols
# whose version is the library's name.

PACKAGES += libzstd-dev liblz4-dev

RUNTIME_FOLDER := ir_tools/ptxsim/runtime
RUNTIME_OBJECTS := $(filter-out %/release.o,$(call objects_in,$(RUNTIME_FOLDER)))
RUNTIMES := $(LIB)/ptxsim/libcudart.so.12 $(LIB)/ptxsim/libcudart.so.13
PRODUCTS += $(RUNTIMES)

$(RUNTIME_OBJECTS): OBJECT_FLAGS := -fPIC -fvisibility=hidden

$(RUNTIMES): $(LIB)/ptxsim/libcudart.so.%: $(RUNTIME_FOLDER)/release.c $(RUNTIME_OBJECTS) \
                                           $$(PTXSIM_ENGINE) $(SUPPORT)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(LANGUAGE) $(CFLAGS) $(LDFLAGS) -shared -fPIC -fvisibility=hidden -DMAJOR_VERSION=$* $^ \
	    -Wl,-soname,$(@F),--default-symver,--exclude-libs,ALL,-Bsymbolic -lzstd -llz4 -lm -pthread -o $@
