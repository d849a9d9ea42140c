// Marks the `restrict` local pointers that are as good as a kernel's restrict parameters.
//
//     float *restrict out = args.out;      =>      out = __nvopencc_restrict(args.out, 0);
//
// C's guarantee lasts while the variable's block runs, and WHIRL's blocks are not C's. So this
// takes only a variable whose block is all of a kernel. It must be set once and then at most
// stepped, or some pointers that are based on it would lack the mark. WOPT judges the marks.
#include "common/whirl/scopes.h"
#include "fe/c/lower/lower.h"

typedef struct {
    Node *setting; // The first store, if every thread that makes it does so once.
    bool is_refused;
} Pointer;

typedef struct {
    Pointer *pointers; // By the local's index.
    uint32_t *copied;  // By pseudo-register: the local that `p++` has saved there.
    bool has_seen_label;
} Survey;

static uint32_t local_in(const Node *node) {
    return node->symbol.level == LEVEL_LOCAL && !names_preg(node) ? node->symbol.index : 0;
}

static uint32_t local_read_by(const Survey *survey, const Node *value) {
    if (value->opr != OPR_LDID || reads_return_value(value))
        return 0;
    return names_preg(value) ? survey->copied[value->value] : local_in(value);
}

static bool only_steps(const Survey *survey, const Node *store) {
    const Node *value = kid(store, 0);
    return value->flags & NODE_POINTER_STEP &&
           local_read_by(survey, kid(value, 0)) == local_in(store);
}

static void survey_tree(Survey *survey, Node *node, bool is_outermost) {
    FOR_EACH(part, node->kids)
        survey_tree(survey, *part, false);
    survey->has_seen_label |= node->opr == OPR_LABEL;
    if (node->opr == OPR_LDA)
        survey->pointers[local_in(node)].is_refused = true;
    if (node->opr != OPR_STID)
        return;
    Pointer *pointer = &survey->pointers[local_in(node)];
    if (names_preg(node))
        survey->copied[node->value] = local_read_by(survey, kid(node, 0));
    else if (!pointer->setting && is_outermost && !survey->has_seen_label)
        pointer->setting = node;
    else if (!only_steps(survey, node))
        pointer->is_refused = true;
}

static bool is_within(uint32_t scope, uint32_t outer) {
    while (scope && scope != outer)
        scope = source_scope(lowering.module, scope)->position.scope;
    return scope == outer;
}

static bool spans_function(const Symbol *local, const Node *code) {
    FOR_EACH(statement, code->kids) {
        bool does_nothing = (*statement)->opr == OPR_PRAGMA || (*statement)->opr == OPR_RETURN;
        if (!does_nothing && !is_within((*statement)->position.scope, local->position.scope))
            return false;
    }
    return true;
}

static bool is_restrict_local(const Symbol *local) {
    return local->storage == STORAGE_AUTO && local->position.line &&
           (local->type.qualifiers & (QUALIFIER_RESTRICT | QUALIFIER_VOLATILE)) ==
               QUALIFIER_RESTRICT &&
           type_of(lowering.module, local->type)->kind == KIND_POINTER;
}

static void mark(Node *store) {
    Node *marked = node_new(lowering.arena, OPR_INTRINSIC_OP, MTYPE_U8, MTYPE_V);
    marked->symbol =
        module_intrinsic(lowering.module, intern(intrinsic_at(INTRINSIC_RESTRICT)->name));
    add_argument(marked, kid(store, 0), types.text);
    add_argument(marked, node_integer(lowering.arena, MTYPE_I4, 0), integer_of_size(4, false));
    store->kids.items[0] = marked;
}

void mark_restrict_locals(Function *kernel) {
    bool has_any = false;
    for (uint32_t index = 1; index < kernel->locals.count; index++)
        has_any |= is_restrict_local(&kernel->locals.items[index]);
    if (!has_any || lowering.module->pointer_type != MTYPE_U8)
        return;
    Node *code = *function_code(kernel);
    Survey survey = {.pointers = NEW_ARRAY(&front.arena, Pointer, kernel->locals.count),
                     .copied = NEW_ARRAY(&front.arena, uint32_t, kernel->last_preg + 1)};
    FOR_EACH(statement, code->kids)
        survey_tree(&survey, *statement, true);
    for (uint32_t index = 1; index < kernel->locals.count; index++) {
        const Symbol *local = &kernel->locals.items[index];
        Pointer pointer = survey.pointers[index];
        if (is_restrict_local(local) && pointer.setting && !pointer.is_refused &&
            spans_function(local, code))
            mark(pointer.setting);
    }
}
