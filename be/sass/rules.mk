# ptxas-open: PTX to machine code, on be's runner.
SASS_TARGET := $(call objects_in,targ_info/sass)
