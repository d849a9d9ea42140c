// Finds the locals that hide a name which the C++ could have meant. The front end renames a block's
// variables, but not parameters, loop variables or condition variables, and it writes `::n` as `n`.
#include "common/support/map.h"
#include "common/support/options.h"
#include "fe/c/audit/audit.h"
#include "fe/c/check/build.h"
#include "fe/c/check/scope.h"

static Map function_hiders; // By address: the locals that hide a function of the device library.

static bool has_source_name(const Entity *local) {
    Name name = local->name ? local->name->name : "__T";
    return strncmp(name, "__cuda_local_var_", strlen("__cuda_local_var_")) != 0 &&
           !(strncmp(name, "__T", 3) == 0 && name[3 + strspn(name + 3, "0123456789")] == 0);
}

static void report_hider(const Entity *local) {
    report_finding(FINDING_HIDES, NULL, 0, local->position, local->name->name);
}

// Whether the text goes on with `; NAME =`.
static bool is_assigned_next(const Entity *local) {
    if (!looking_at(TOKEN_SEMICOLON) || peek()->identifier != local->name)
        return false;
    Lexer saved = lexer;
    advance();
    bool is_assigned = peek()->kind == TOKEN_ASSIGN;
    lexer = saved;
    return is_assigned;
}

// C++ cannot name a hidden local, but the front end does in two ways: it calls the destructor on a
// jump, and it moves a declaration up past the initializers that come before it.
static bool could_mean_outer(const Entity *local, Entity *outer) {
    return is_record(innermost_element(outer->type)) || !is_assigned_next(local);
}

static bool is_function_pointer(const CType *type) {
    return is_pointer(type) && is_function(type->target);
}

// `min` and `y1` are common names, and a call shows that it means the function. Any other use of
// the function is as an address, which audit_conversion looks for.
static bool could_mean_global(const Entity *local) {
    Identifier *name = local->name;
    const Entity *supplied = find_global(name, ORIGIN_PRELUDE);
    bool is_library_function = name->builtin || find_library_function(name);
    if (!is_library_function)
        return supplied || is_declared_by_user(name);
    if (is_function_pointer(local->type) || is_user_object(name))
        return true;
    if (is_declared_by_user(name))
        map_at(&front.arena, &function_hiders, (uintptr_t)local)->number = true;
    return false;
}

void audit_hiding(const Entity *local) {
    if (!options.audit || scopes.origin != ORIGIN_USER || !has_source_name(local))
        return;
    Entity *outer = find_local(NAMESPACE_ORDINARY, local->name);
    if (could_mean_global(local) || (outer && could_mean_outer(local, outer)))
        report_hider(local);
}

static void report_hiders_in(const Expression *value) {
    while (value->kind == EXPRESSION_ADDRESS || value->kind == EXPRESSION_CONVERT ||
           value->kind == EXPRESSION_SEQUENCE || value->kind == EXPRESSION_CONDITIONAL) {
        if (value->kind == EXPRESSION_CONDITIONAL)
            report_hiders_in(value->left);
        value = value->right ? value->right : value->left;
    }
    if (value->kind == EXPRESSION_ENTITY &&
        map_get(&function_hiders, (uintptr_t)value->entity).number)
        report_hider(value->entity);
}

void audit_conversion(const Expression *value, CType *type) {
    bool takes_address = is_pointer(type) || (is_integer(type) && type->size >= 8);
    if (function_hiders.count && takes_address && !are_compatible(value->type->plain, type->plain))
        report_hiders_in(value);
}
