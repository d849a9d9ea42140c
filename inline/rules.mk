$(eval $(call stage,inline,inline))
