# ptxas-open: PTX to machine code, on be's runner.
SASS_TARGET := $(call objects_in,targ_info/sass)
# What follows register allocation, which tests also run alone.
SASS_FINISH := $(call objects_in,be/sass/cubin be/sass/finish) $(BUILD)/objects/be/sass/command_line.o

SASS_RUNNER := $(addprefix $(BUILD)/objects/be/,runner.o pass_traces.o chosen_passes.o call_order.o view.o) \
               $(call objects_in,be/dump be/graph)
PTXAS_OPEN := $(call objects_in,be/sass $(patsubst %/,%,$(wildcard be/sass/*/)))
$(eval $(call program,$(BIN)/ptxas-open,$(PTXAS_OPEN) $(SASS_RUNNER) $(SASS_TARGET) $(COMMON),$(COMMON_LIBRARIES)))
$(BIN)/ptxas-open: private LDFLAGS += $(if $(findstring -fsanitize,$(CFLAGS)),,-static)
$(BUILD)/objects/be/sass/select/patterns.o: $(wildcard be/sass/select/rules/*.rules)
