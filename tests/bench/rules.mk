# Measurements, which are not part of the tests. doc/performance.md explains them.

.PHONY: bench gpu-check

bench: all ## compare our code with nvcc's and clang's; BENCH=--help lists the options
	@$(PYTHON) -B tests/bench/bench.py --build $(BUILD) $(BENCH)

gpu-check: all ## run the self-checking programs on a GPU, and time them beside nvcc's builds
	@$(PYTHON) -B tests/bench/gpu_check.py --build $(BUILD)
