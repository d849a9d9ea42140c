# The back end: the runner and its three phases.
$(eval $(call stage,be,be $(patsubst %/,%,$(wildcard be/*/ be/*/*/))))
