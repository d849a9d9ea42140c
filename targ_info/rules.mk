# The prelude, preprocessed for each dialect,
# and the device library, compiled to WHIRL for each size of pointer.

PRELUDES := $(LIB)/prelude.i $(LIB)/prelude-lowered.i
PRODUCTS += $(PRELUDES)
LIBRARY_SOURCES := $(sort $(wildcard targ_info/library/*.c targ_info/library/*/*.c))
DEVICE_CPP := cpp -undef -nostdinc -std=gnu11 -I.

$(PRELUDES): $(wildcard targ_info/include/*) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "  CPP   $@"
	@$(DEVICE_CPP) $(if $(findstring -lowered,$(@F)),-DFOR_LOWERED_CODE) -P targ_info/include/prelude.h -o $@

.PRECIOUS: $(BUILD)/objects/%.i
$(BUILD)/objects/%.i: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@$(DEVICE_CPP) -MMD -MP -MT $@ $< -o $@

# $(call device_library,NAME,POINTER BITS)
define device_library
PRODUCTS += $(LIB)/$1
$(BUILD)/objects/%.$2.B: $(BUILD)/objects/%.i $(LIB)/gfec $(LIB)/prelude.i
	@$(LIB)/gfec -m$2 -rdc $$< -o $$@
$(LIB)/$1: $(LIBRARY_SOURCES:%.c=$(BUILD)/objects/%.$2.B) $(LIB)/inline
	@echo "  MERGE $$@"
	@$(LIB)/inline -merge $$@ $$(filter %.B,$$^)
endef
$(eval $(call device_library,library.B,64))
$(eval $(call device_library,library32.B,32))
