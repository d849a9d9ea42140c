# The driver needs no WHIRL, and so starts without loading libelf or zlib.
$(eval $(call program,$(BIN)/nvopencc,$(call objects_in,driver) $(COMMON)))
