// nvopencc --bisect COMMAND...: finds the first optional transformation that makes a command fail.
#pragma once

// Returns the exit status: 0 if it found one.
int bisect(int count, char **words);
