// gfec knows the rows of the intrinsic table by themselves. clang needs them declared.
#pragma once

void print_prototypes(void);
