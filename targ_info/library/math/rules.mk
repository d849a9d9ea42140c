# The generated headers are committed, so only a change to fits.py needs Sollya and mpmath.

.PHONY: math-coefficients
math-coefficients: ## refit the math library's polynomials (needs sollya and python3-mpmath)
	$(PYTHON) -B targ_info/library/math/generate.py
