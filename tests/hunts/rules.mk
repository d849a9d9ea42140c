# The hunts for wrong code in C programs. `make test` runs a few programs of each.

PACKAGES += csmith libcsmith-dev $(if $(filter demo,$(MAKECMDGOALS)),,gcc-12-source)

# GCC's tests are read from the distribution's source package, and never committed.
TORTURE := $(BUILD)/torture/execute
TEST_PRODUCTS += $(TORTURE)

$(TORTURE): | $(AFTER_DEPS)
	@echo "  TAR   $@"
	@rm -rf $(@D) && mkdir -p $(@D)/unpacking
	@tar -xf /usr/src/gcc-12/gcc-12*.tar.xz -C $(@D)/unpacking --strip-components=4 \
	    --wildcards '*/gcc/testsuite/gcc.c-torture/execute/*'
	@mv $(@D)/unpacking/execute $@

RUN_HUNT = PATH="$(abspath $(BIN)):$$PATH" $(PYTHON) -B tests/hunts/$1.py

.PHONY: hunt-csmith hunt-torture hunt-llvm
hunt-csmith: all ## check 5,000 of Csmith's programs against gcc (HUNT=--help)
	@$(call RUN_HUNT,csmith) --count 5000 $(HUNT)

hunt-torture: all $(TORTURE) ## run GCC's gcc.c-torture/execute (HUNT=--help)
	@$(call RUN_HUNT,torture) $(TORTURE) $(HUNT)

hunt-llvm: all ## check 1,000 programs of random LLVM IR against clang (HUNT=--help)
	@$(call RUN_HUNT,llvm_ir) --count 1000 $(HUNT)
