// Which version of PTX inline PTX gets. 78 stands for 7.8.
#pragma once

// One that has the instructions of this architecture, since asm may hold any of them.
int ptx_version_for_asm(int architecture_number);
