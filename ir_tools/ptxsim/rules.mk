# The simulator's engine, which the stand-in runtime links too, and the ptxsim program.

PTXSIM_ENGINE := $(BUILD)/libptxsim.a
PTXSIM_OBJECTS := $(call objects_in,$(addprefix ir_tools/ptxsim/,device ptx/load ptx/decode \
    ptx/warp ptx/instructions))

# Each operation must round once, in the mode that its instruction names.
$(PTXSIM_OBJECTS): OBJECT_FLAGS := -fPIC -fvisibility=hidden -ffp-contract=off -frounding-math \
    -fno-math-errno -Wno-missing-field-initializers

$(PTXSIM_ENGINE): $(PTXSIM_OBJECTS)
	@rm -f $@
	@$(AR) rcs $@ $^

$(eval $(call program,$(BIN)/ptxsim,$(call objects_in,ir_tools/ptxsim) $(PTXSIM_ENGINE) $(SUPPORT),-lelf -lm))
