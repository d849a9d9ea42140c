# The phase viewer's page, in one file. `be` puts a compilation's data into a copy of it.

PRODUCTS += $(LIB)/viewer.html

VIEWER_SCRIPTS := $(addprefix ir_tools/viewer/,listings.js difference.js profile.js page.js)

$(LIB)/viewer.html: ir_tools/viewer/page.html ir_tools/viewer/style.css $(VIEWER_SCRIPTS)
	@mkdir -p $(@D)
	@echo "  PAGE  $@"
	@sed -e '/@STYLE@/r ir_tools/viewer/style.css' \
	    $(foreach script,$(VIEWER_SCRIPTS),-e '/@SCRIPT@/r $(script)') \
	    -e '/@STYLE@\|@SCRIPT@/d' $< >$@
