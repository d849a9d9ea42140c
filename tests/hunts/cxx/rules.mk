# The hunt for wrong code in generated C++, which needs the CUDA toolkit.

.PHONY: hunt-cxx
hunt-cxx: all ## check 20,000 random C++ cases against the host (HUNT=--help)
	@$(call RUN_HUNT,cxx/hunt) --count 20000 --keep $(BUILD)/hunt-cxx $(HUNT)
