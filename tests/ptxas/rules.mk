# The programs that test the table of forms, and the passes after register allocation.
SASS_FORMS := $(BUILD)/test-bin/sass-forms
SASS_ASSEMBLE := $(BUILD)/test-bin/sass-assemble
TEST_PRODUCTS += $(SASS_FORMS) $(SASS_ASSEMBLE)

$(SASS_FORMS): $(BUILD)/objects/tests/ptxas/Inputs/forms.o $$(SASS_TARGET) $(COMMON)
$(SASS_ASSEMBLE): $(BUILD)/objects/tests/ptxas/Inputs/assemble.o $$(SASS_FINISH) $$(SASS_TARGET) $(COMMON)
$(SASS_FORMS) $(SASS_ASSEMBLE):
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMMON_LIBRARIES) -o $@
