# gfec, which holds the text of predefined.h as a string.

PREDEFINED := $(BUILD)/generated/predefined

$(eval $(call program,$(LIB)/gfec,$(call objects_in,fe fe/lex fe/parse fe/check fe/audit fe/lower) \
    $(PREDEFINED).o $(COMMON),$(COMMON_LIBRARIES)))

$(PREDEFINED).o: fe/predefined.h | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "  EMBED $<"
	@{ echo 'const char predefined_text[] ='; sed 's/["\\]/\\&/g; s/.*/"&\\n"/' $<; echo ';'; } \
	    | $(CC) -x c -c - -o $@
