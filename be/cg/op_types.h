// The typing rules of OPs, which the verifier enforces and dumps take as read.
#pragma once

#include "be/cg/ir.h"

// The classes that follow from the OP's types. A TN may have another of the same width, and an
// address, an intrinsic's operand, or what is loaded, stored or converted may differ in width too.
RegisterClass usual_result_class(const OP *op);
RegisterClass usual_operand_class(const OP *op, uint32_t index);

// What is wrong with its types, or with the number or kinds of its TNs; or null.
const char *find_type_fault(const OP *op);
