# The test suite and the linters.

.PHONY: test lint format lint-format lint-python lint-warnings

TESTS ?= tests
test: all $$(TEST_PRODUCTS) ## run the tests, or those in TESTS=...
	@$(PYTHON) tests/support/run_tests.py $(BUILD) $(TESTS)

project_files = $(shell find * -path $(BUILD) -prune -o -path build -prune -o \( $1 \) -print | sort)
C_FILES = $(call project_files,-name '*.[ch]' -o -name '*.cu' -o -name '*.cuh')
PYTHON_FILES = $(call project_files,-name '*.py')
TIDY_FILES = $(call project_files,-name '*.c')

# clang-tidy reads device code as the host's C, given the names that gfec predeclares.
DEVICE_C := tests/% doc/% targ_info/library/%
TIDY_FLAGS = $(LANGUAGE)
TIDY_DEVICE_FLAGS := -std=gnu11 -D_GNU_SOURCE -I. -Itests/fe/Inputs -w -include tests/support/cuda_for_lint.h

lint: lint-format lint-python lint-warnings $$(addprefix tidy/,$$(TIDY_FILES)) ## run the linters

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

lint-python:
	@flake8 $(PYTHON_FILES)
	@$(if $(filter-out tests/%,$(PYTHON_FILES)),mypy --strict $(filter-out tests/%,$(PYTHON_FILES)))

lint-warnings:
	@$(MAKE) --no-print-directory --silent BUILD=$(BUILD)/strict WERROR=-Werror all >/dev/null

tidy/%: %
	@clang-tidy --quiet $< -- $(if $(filter $(DEVICE_C),$<),$(TIDY_DEVICE_FLAGS),$(TIDY_FLAGS)) \
	    2>/dev/null

format: ## lay out all C as the linter wants it
	@clang-format -i $(C_FILES)
