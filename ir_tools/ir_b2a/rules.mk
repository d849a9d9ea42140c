$(eval $(call program,$(BIN)/ir_b2a,$(call objects_in,ir_tools/ir_b2a) $(COMMON),$(COMMON_LIBRARIES)))
