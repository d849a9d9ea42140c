# llfe, and the headers that clang compiles kernels with.

$(eval $(call stage,llfe,fe/llvm $(addprefix fe/llvm/,read lower calls)))

CXX_HEADERS := $(addprefix $(LIB)/cxx/,cuda_runtime.h cuda_fp16.h)
PRODUCTS += $(CXX_HEADERS) $(LIB)/cxx/nvopencc_declarations.h
$(CXX_HEADERS): $(LIB)/cxx/%: targ_info/include/cxx/%
	@install -D -m 644 $< $@

$(LIB)/cxx/nvopencc_declarations.h: targ_info/include/cxx/declarations.h \
    $(wildcard targ_info/include/*.*) $(LIB)/llfe
	@mkdir -p $(@D) $(BUILD)/generated
	@echo "  CPP   $@"
	@$(LIB)/llfe -prototypes >$(BUILD)/generated/rows.h
	@$(DEVICE_CPP) -I$(BUILD)/generated -P $< -o $@
