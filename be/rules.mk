# The back end: the runner and its three phases.

BE_FOLDERS := be $(patsubst %/,%,$(wildcard be/*/ be/*/*/))
ifneq ($(and $(wildcard be/vho/*.c),$(shell grep -rls 'Phase cg_phase' be/cg),$(shell grep -rls 'Phase vho_phase' be/vho)),)
$(eval $(call stage,be,$(BE_FOLDERS)))
endif
ifeq ($(shell grep -rls 'Phase wopt_phase' be/wopt),)
$(BUILD)/objects/be/main.o: OBJECT_FLAGS := -DWITHOUT_WOPT
else
$(BUILD)/objects/be/main.o: $(shell grep -rls 'Phase wopt_phase' be/wopt)
endif
