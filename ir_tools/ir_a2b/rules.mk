$(eval $(call program,$(BIN)/ir_a2b,$(call objects_in,ir_tools/ir_a2b) $(COMMON),$(COMMON_LIBRARIES)))
