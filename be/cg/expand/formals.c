// Keeps scalar formals in registers where WOPT has not run, but for -O0, where every variable that
// the user named stays in memory. Otherwise each use of a pointer would load it anew from its copy
// in local memory, and no two accesses would be seen to share a base.
#include "be/cg/expand/expand.h"

#include "common/support/options.h"

static MachineType formal_type(const Expander *expander, SymbolRef formal) {
    const Symbol *symbol = symbol_of(expander->module, expander->function, formal);
    return type_of(expander->module, symbol->type)->mtype;
}

// A narrow integer is left out, since each store to it would have to truncate.
static bool fits_register(const Expander *expander, SymbolRef formal) {
    const Symbol *symbol = symbol_of(expander->module, expander->function, formal);
    MachineType type = formal_type(expander, formal);
    return type != MTYPE_M && mtype_size(type) >= 4 &&
           !(symbol->flags & (SYMBOL_IN_PLACE | SYMBOL_GRID_CONSTANT));
}

static bool is_plain_access(const Expander *expander, const Node *node) {
    if (node->opr != OPR_LDID && node->opr != OPR_STID)
        return false;
    bool is_whole = !node->value && mtype_size(node->descriptor) >= 4 &&
                    class_for(node->descriptor) == class_for(formal_type(expander, node->symbol));
    return is_whole && !(node->access.flags & ACCESS_VOLATILE) &&
           node->access.space != SPACE_PARAMETER;
}

static void rule_out_other_uses(Expander *expander, const Node *node) {
    if (node->symbol.level == LEVEL_LOCAL) {
        LocalVariable *local = &expander->locals[node->symbol.index];
        local->is_in_register = local->is_in_register && is_plain_access(expander, node);
    }
    FOR_EACH(part, node->kids)
        rule_out_other_uses(expander, *part);
}

void load_formals(Expander *expander, const Node *code) {
    const Function *function = expander->function;
    if (function->level == WHIRL_LOW || options.optimization_level == 0)
        return;
    uint32_t count = function_formal_count(function);
    for (uint32_t number = 0; number < count; number++) {
        SymbolRef formal = kid(function->entry, number)->symbol;
        expander->locals[formal.index].is_in_register = fits_register(expander, formal);
    }
    rule_out_other_uses(expander, code);
    for (uint32_t number = 0; number < count; number++) {
        const Node *name = kid(function->entry, number);
        const LocalVariable *formal = &expander->locals[name->symbol.index];
        if (formal->is_in_register)
            write_variable(expander, accessed_variable(expander, name),
                           emit_load(&expander->at, parameter_location(expander, formal),
                                     formal_type(expander, name->symbol)));
    }
}
