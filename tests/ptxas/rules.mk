# The programs that test the table of forms.
SASS_FORMS := $(BUILD)/test-bin/sass-forms
TEST_PRODUCTS += $(SASS_FORMS)

$(SASS_FORMS): $(BUILD)/objects/tests/ptxas/Inputs/forms.o $$(SASS_TARGET) $(COMMON)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMMON_LIBRARIES) -o $@
