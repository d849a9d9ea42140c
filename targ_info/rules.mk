# The prelude, preprocessed.

PRODUCTS += $(LIB)/prelude.i

DEVICE_CPP := cpp -undef -nostdinc -std=gnu11 -I.

$(LIB)/prelude.i: $(wildcard targ_info/include/*.h) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "  CPP   $@"
	@$(DEVICE_CPP) -P targ_info/include/prelude.h -o $@
