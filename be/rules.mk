# The back end: the runner and its three phases. sass/ is a program of its own.
$(eval $(call stage,be,be $(filter-out be/sass%,$(patsubst %/,%,$(wildcard be/*/ be/*/*/)))))
