// What the device does to the host's process, once sim_watch_process allows it: its exit status,
// and a message when it crashes on device memory.
#pragma once

// A fault or another error was reported.
void note_error(void);

// The host has an address of device memory.
void watch_for_host_access(void);
