// Counts the readings in the order of the blocks, which every forward path follows.

#include "be/wopt/analysis/clock_windows.h"

ClockWindows find_clock_windows(SsaFunction *function) {
    ClockWindows windows = {0};
    uint32_t readings = 0;
    FOR_EACH_BLOCK(block, function->blocks)
        FOR_EACH_INSTRUCTION(value, block) {
            if (readings)
                windows.by_value[value->id] = readings;
            if (value->effects & EFFECT_READS_CLOCK && !readings++)
                windows.by_value = VALUE_ARRAY(function, uint32_t);
        }
    return windows;
}
