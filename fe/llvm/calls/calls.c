// The call instruction, and how values are passed. Scalars of up to 64 bits go as they are, and
// anything else as an aggregate in memory's layout.
#include "fe/llvm/calls/calls.h"

Node *pass(Value value, const Parameter *parameter) {
    TypeRef type = passed_type(parameter);
    MachineType machine = type_of(lowering.module, type)->mtype;
    if (parameter->attributes.by_value)
        return load_whole(locate(value, type_alignment(type), 0), type);
    if (machine != MTYPE_M)
        return parameter->attributes.flags & IS_SIGN_EXTENDED && value.type->kind == IR_INTEGER
                   ? signed_part(value)
                   : only_part(value);
    if (!value.parts)
        return node_load(lowering.module, lowering.function, value.variable, value.offset, type);
    return load_whole(locate_temporary(spill(value)), type);
}

Value receive(Node *tree, IrType *type) {
    bool is_extended = tree->opr == OPR_LDID &&
                       tree->descriptor == mtype_integer(type->size, false) &&
                       type->bits == 8 * type->size;
    if (type->kind == IR_POINTER || mtype_is_float(tree->result) || is_extended)
        return scalar_value(type, tree);
    return scalar_value(type, low_bits(tree, type->bits, false));
}

void add_argument(Node *call, Node *tree, TypeRef type) {
    Node *parameter = node_unary(lowering.arena, OPR_PARM, tree->result, tree);
    parameter->field = call->kids.count;
    parameter->type = type;
    node_add_kid(lowering.arena, call, parameter);
}

// A variadic function gets the address of a struct that holds its extra arguments.
static Node *pack_extra_arguments(const Call *call) {
    IrTypes fields = {0};
    Values values = {0};
    for (uint32_t index = call->fixed_count; index < call->arguments.count; index++) {
        const Attributes *attributes = &call->signature.parameters.items[index].attributes;
        Value value = call->arguments.items[index];
        if (attributes->by_value && attributes->alignment > attributes->by_value->alignment)
            fail("an extra argument that is aligned beyond its members is not supported");
        if (attributes->by_value)
            value = load(locate(value, MAX(attributes->alignment, 1), 0), attributes->by_value);
        PUSH(&lowering.scratch, fields, value.type);
        PUSH(&lowering.scratch, values, value);
    }
    if (!fields.count)
        return number(MTYPE_U8, 0);
    IrType *type = struct_type(fields);
    Value packed = new_temporary(type);
    for (uint32_t index = 0; index < fields.count; index++)
        store(moved(locate_temporary(packed), member_offset(type, index)), values.items[index]);
    return only_part(packed);
}

static Value read_result(IrType *type, TypeRef returned) {
    MachineType machine = type_of(lowering.module, returned)->mtype;
    if (machine == MTYPE_V)
        return no_value();
    Node *read = node_load_return_value(lowering.arena, machine, 0);
    if (machine != MTYPE_M)
        return receive(in_register(read), type);
    read->type = returned;
    Value held = new_temporary(type);
    store_whole(locate_temporary(held), returned, read);
    return value_in(held.root, 0, type);
}

Value emit_call(Node *node, const Call *call, Node *target) {
    Signature fixed = call->signature;
    fixed.parameters.count = call->fixed_count;
    node->type = function_type(&fixed);
    for (uint32_t index = 0; index < call->fixed_count; index++) {
        const Parameter *parameter = &fixed.parameters.items[index];
        Node *tree = pass(call->arguments.items[index], parameter);
        add_argument(node, tree, passed_type(parameter));
    }
    if (fixed.is_variadic)
        add_argument(node, pack_extra_arguments(call), memory_type(pointer_type(SPACE_GENERIC)));
    if (target)
        node_add_kid(lowering.arena, node, target);
    TypeRef returned = passed_type(&fixed.result);
    node->result = mtype_promoted(type_of(lowering.module, returned)->mtype);
    emit(node);
    return read_result(call->result, returned);
}

static Value call_pointer(const Call *call, Value callee) {
    Node *target = only_part(callee);
    const Symbol *symbol = target->opr == OPR_LDA && !target->value
                               ? symbol_of(lowering.module, lowering.function, target->symbol)
                               : NULL;
    if (!symbol || symbol->class != CLASS_FUNCTION)
        return emit_call(node_new(lowering.arena, OPR_ICALL, MTYPE_V, MTYPE_V), call, target);
    if (symbol->flags & SYMBOL_KERNEL)
        fail("the kernel '%s' cannot be called like a function", symbol->name);
    Node *node = node_new(lowering.arena, OPR_CALL, MTYPE_V, MTYPE_V);
    node->symbol = target->symbol;
    return emit_call(node, call, NULL);
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// The C library's own copies and fills promise no alignment.
static bool lower_as_block_operation(const Call *call) {
    static const char *const names[] = {"memcpy", "memmove", "memset"};
    for (BlockOperation operation = 0; operation < COUNT_OF(names); operation++)
        if (strcmp(call->name, names[operation]) == 0 && call->arguments.count == 3 &&
            call->result == call->arguments.items[0].type) {
            lower_block_operation(operation, call, false);
            return true;
        }
    return false;
}

static Value call_global(const Call *call, Token name) {
    if (starts_with(call->name, "llvm."))
        return call_intrinsic(call);
    const Global *callee = global_of(definition_of(name));
    if (!is_defined(callee) && !call->signature.is_variadic) {
        if (lower_as_block_operation(call))
            return call->arguments.items[0];
        Name ours = our_name_for(callee->name);
        if (ours)
            return call_library(ours, call->result, call->arguments.items, call->arguments.count);
    }
    return call_pointer(call, address_of_global(name, pointer_type(SPACE_GENERIC)));
}

// ( [TYPE ATTRIBUTES VALUE {, ...}] )
static void read_arguments(Call *call) {
    for (expect_sign('('); !take_sign(')');) {
        if (call->arguments.count)
            expect_sign(',');
        Parameter parameter = {.type = read_type()};
        read_attributes(&parameter.attributes);
        PUSH(&lowering.scratch, call->signature.parameters, parameter);
        PUSH(&lowering.scratch, call->arguments, read_value(parameter.type));
    }
}

// The type is the result's, or else the whole function's.
static void complete_signature(Call *call, IrType *type) {
    bool is_whole = type->kind == IR_FUNCTION;
    call->signature.is_variadic = is_whole && type->is_variadic;
    call->fixed_count = call->signature.is_variadic ? type->count : call->arguments.count;
    if (is_whole && (call->fixed_count != type->count || call->arguments.count < type->count))
        fail("the call does not have as many arguments as its type");
    call->result = call->signature.result.type = is_whole ? type->element : type;
    call->signature.result.attributes.flags = call->flags & IS_SIGN_EXTENDED;
}

// call ATTRIBUTES TYPE (VALUE | asm FLAGS TEXT, CONSTRAINTS) ARGUMENTS ATTRIBUTES
Value read_call(void) {
    Attributes attributes = {0};
    read_attributes(&attributes);
    IrType *type = read_type();
    Call call = {.flags = attributes.flags};
    Token global = reader.token;
    Name text = NULL, constraints = NULL;
    Value callee = {0};
    if (take_word("asm")) {
        call.flags |= read_flags();
        text = token_name(take(TOKEN_STRING, "the asm's text"));
        expect_sign(',');
        constraints = token_name(take(TOKEN_STRING, "the asm's constraints"));
    } else if (at(TOKEN_GLOBAL)) {
        call.name = token_name(take(TOKEN_GLOBAL, "a function"));
        if (read_hint(call.name))
            return no_value();
    } else {
        callee = read_value(pointer_type(SPACE_GENERIC));
    }
    read_arguments(&call);
    read_attributes(&attributes);
    complete_signature(&call, type);
    if (at_sign('['))
        fail("operand bundles are not supported");
    Value result = text        ? call_asm(text, constraints, &call)
                   : call.name ? call_global(&call, global)
                               : call_pointer(&call, callee);
    require_type(result, call.result);
    return result;
}
