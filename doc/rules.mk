# The examples in the manual.

.PHONY: demo
demo: all ## compile an example kernel, show each stage, and run it on the simulator
	@doc/examples/demo $(BUILD) $(BUILD)/demo
