// Finding a clang that is new enough to be our front end.
#pragma once

// The one that NVOPENCC_CLANG names, or `clang++`, or the newest `clang++-NN` on PATH.
// It is fatal if there is none, with a message that says what to install.
const char *find_clang(void);
