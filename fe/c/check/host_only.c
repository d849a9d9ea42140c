// Host code on a path that the device does not take. nvcc lets a __host__ __device__ or constexpr
// function use the host's functions and variables, and leaves them undeclared in the lowered C.
// Such a name compiles to a trap, of the type `absent`, and so does any operation on the result.
#include "fe/c/audit/audit.h"
#include "fe/c/check/build.h"
#include "fe/c/check/scope.h"

#include <stdlib.h>

bool is_absent(const Expression *expression) {
    return expression && expression->type == types.absent;
}

bool is_host_only(const Entity *entity) {
    uint32_t places = ATTRIBUTE_HOST | ATTRIBUTE_DEVICE | ATTRIBUTE_KERNEL;
    return (entity->attributes.flags & places) == ATTRIBUTE_HOST;
}

Expression *build_absent(Expressions earlier, Position position) {
    Expression *effects = NULL;
    FOR_EACH(operand, earlier)
        if ((*operand)->has_effects)
            effects = make_sequence(effects, convert(*operand, types.nothing));
    effects = make_sequence(effects, build_library_call("__trap", (Expressions){0}, position));
    return make_sequence(effects, make_integer(types.absent, 0, position));
}

// Null if the call is an ordinary one.
Expression *build_absent_call(Identifier *name, Expressions arguments, Position position) {
    // A host function's __PRETTY_FUNCTION__ is left out, but its assertions work.
    if (name && strcmp(name->name, "__assert_fail") == 0 && arguments.count &&
        is_absent(LAST(arguments)))
        LAST(arguments) = make_string(types.plain_char, intern(""), position);
    const Entity *callee = name ? find_entity(name) : NULL;
    bool is_for_host = callee && is_host_only(callee);
    if (name && !callee && strncmp(name->name, "_Z", 2) == 0)
        is_for_host = !find_library_function(name);
    FOR_EACH(argument, arguments)
        is_for_host |= is_absent(*argument);
    return is_for_host ? build_absent(arguments, position) : NULL;
}

// A mangled function's name goes on after its own: a variable's ends there, or with an E.
static bool names_function(Name name) {
    if (strncmp(name, "_Z", 2) != 0 || name[2] == 'Z' || name[name_length(name) - 1] == 'E')
        return false;
    char *rest;
    size_t length = strtoul(name + 2 + (name[2] == 'L'), &rest, 10);
    return strncmp(name, "_ZT", 3) != 0 && length < strlen(rest);
}

// An address may be passed around, as that of an empty function object is. It is in no allocation,
// so a use of it faults.
static Expression *host_address(const Identifier *name, Position position) {
    enum { ALIGNMENT = 256, ADDRESS_COUNT = 255 };
    return make_integer(pointer_to(types.absent),
                        ALIGNMENT * (1 + (Integer)name_id(name->name) % ADDRESS_COUNT), position);
}

Expression *build_host_value(Identifier *name, bool is_function, Position position) {
    if (is_function || names_function(name->name))
        return host_address(name, position);
    report_finding(FINDING_UNDEFINED, NULL, 0, position, name->name);
    Expression *object = build_absent((Expressions){0}, position);
    object->entity = new_entity(ENTITY_VARIABLE, name, types.absent, position);
    return object;
}

Expression *build_absent_address(Expression *object) {
    bool is_name = object->kind == EXPRESSION_SEQUENCE && object->entity;
    return is_name ? host_address(object->entity->name, object->position) : object;
}
