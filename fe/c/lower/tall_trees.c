// Generated code has sums of many thousand terms, and WHIRL's trees have a limit on their depth.
// So a tall expression is cut into statements, which keep the order of its operands:
//
//     a + (b + (c + ...))      =>      t1 = a;  t2 = b;  ...  t9 = c + ...;  t1 + (t2 + t9)
//
// An operand that may not be evaluated cannot move out. A row of && or || is balanced instead.
#include "fe/c/lower/lower.h"

enum { SHORT_HEIGHT = 64 };

static Expression *cut(Expression *tree, Expressions *earlier);

static Expression *held(Expression *value, Expressions *earlier) {
    Expression *effects = NULL;
    if (!is_void(value->type))
        value = hold(value, &effects);
    if (effects)
        APPEND(*earlier, effects);
    return value;
}

// `must_hold` is for an operand that runs before one that is cut.
static Expression *cut_value(Expression *value, bool must_hold, Expressions *earlier) {
    value = cut(value, earlier);
    return must_hold || value->height >= SHORT_HEIGHT ? held(value, earlier) : value;
}

static void collect_row(Expression *tree, Operator opr, Expressions *operands) {
    enter_operand(tree->position);
    for (; tree->kind == EXPRESSION_LOGICAL && tree->opr == opr; tree = tree->right)
        collect_row(tree->left, opr, operands);
    leave_operand();
    APPEND(*operands, tree);
}

// Its operands are cut when they are lowered, so it counts as a leaf.
static Expression *balanced(const Expression *model, Expression **operands, uint32_t count) {
    if (count == 1)
        return *operands;
    Expression *node = make_node(model->kind, model->type, balanced(model, operands, count / 2),
                                 balanced(model, operands + count / 2, count - count / 2));
    node->opr = model->opr;
    node->height = 0;
    return node;
}

static void cut_call(Expression *call, Expressions *earlier) {
    Expressions *arguments = &call->arguments;
    *arguments = expression_list(arguments->items, arguments->count);
    uint32_t tall_count = 0; // Up to the last tall one.
    for (uint32_t index = 0; index < arguments->count; index++)
        if (arguments->items[index]->height > SHORT_HEIGHT)
            tall_count = index + 1;
    bool is_direct = call->left->kind == EXPRESSION_ADDRESS;
    call->left = is_direct ? call->left : cut_value(call->left, tall_count > 0, earlier);
    for (uint32_t index = 0; index < tall_count; index++)
        arguments->items[index] =
            cut_value(arguments->items[index], index + 1 < tall_count, earlier);
}

// Without recursion, since a row of commas has no limit.
static Expression *cut_sequence(Expression *sequence, Expressions *earlier) {
    Expressions later = {0};
    for (; sequence->kind == EXPRESSION_SEQUENCE; sequence = sequence->left)
        APPEND(later, sequence->right);
    for (; later.count; sequence = POP(later))
        APPEND(*earlier, cut(sequence, earlier));
    return cut(sequence, earlier);
}

static Expression *cut_operands(Expression *tree, Expressions *earlier) {
    Expression *copy = arena_copy(&front.arena, tree, sizeof *tree);
    Expressions operands = {0};
    switch (tree->kind) {
    case EXPRESSION_SEQUENCE: return cut_sequence(tree, earlier);
    case EXPRESSION_LOGICAL:
        collect_row(tree, tree->opr, &operands);
        return balanced(tree, operands.items, operands.count);
    case EXPRESSION_CALL: cut_call(copy, earlier); break;
    case EXPRESSION_ASSIGN: copy->right = cut_value(tree->right, false, earlier); break;
    case EXPRESSION_ADDRESS:
    case EXPRESSION_PART: copy->left = cut(tree->left, earlier); break;
    case EXPRESSION_BINARY:
    case EXPRESSION_COMPARE:
    case EXPRESSION_STEP:
        copy->left = cut_value(tree->left, tree->right->height > SHORT_HEIGHT, earlier);
        copy->right = cut_value(tree->right, false, earlier);
        break;
    case EXPRESSION_UNARY:
    case EXPRESSION_CONVERT:
    case EXPRESSION_REINTERPRET:
    case EXPRESSION_DEREFERENCE:
        // A volatile object's value is read by this very conversion.
        copy->left = tree->left->is_lvalue ? cut(tree->left, earlier)
                                           : cut_value(tree->left, false, earlier);
        if (tree->kind == EXPRESSION_DEREFERENCE)
            copy->left = cut_value(copy->left, false, earlier);
        break;
    default: copy->height = 0; return copy; // Its operands are cut when they are lowered.
    }
    set_height(copy);
    copy->height = MIN(copy->height, SHORT_HEIGHT);
    return copy;
}

// Returns what is left to compute after `earlier`.
static Expression *cut(Expression *tree, Expressions *earlier) {
    if (tree->height <= SHORT_HEIGHT)
        return tree;
    enter_operand(tree->position);
    tree = cut_operands(tree, earlier);
    leave_operand();
    return tree;
}

Expression *lower_start_of_tall_tree(Expression *tree) {
    Expressions earlier = {0};
    Expression *rest = cut(tree, &earlier);
    FOR_EACH(effect, earlier)
        lower_effect(*effect);
    return rest;
}
