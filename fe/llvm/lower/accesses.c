// The instructions that read and write memory.
#include "fe/llvm/calls/calls.h"

enum { WIDEST_INVARIANT_LOAD = 16 };

static Order take_order(void) {
    static const struct {
        const char *word;
        Order order;
    } orders[] = {{"unordered", RELAXED}, {"monotonic", RELAXED},       {"acquire", ACQUIRE},
                  {"release", RELEASE},   {"acq_rel", ACQUIRE_RELEASE}, {"seq_cst", SEQUENTIAL}};
    for (size_t index = 0; index < COUNT_OF(orders); index++)
        if (take_word(orders[index].word))
            return orders[index].order;
    fail_expecting("an atomic ordering");
}

// With none, an operation is atomic for the whole system.
static AtomicScope take_scope(void) {
    static const char *const names[] = {"singlethread", "block", "cluster", "device", ""};
    if (!take_word("syncscope"))
        return SCOPE_SYSTEM;
    expect_sign('(');
    Token name = take(TOKEN_STRING, "a scope");
    expect_sign(')');
    for (AtomicScope scope = 0; scope < COUNT_OF(names); scope++)
        if (spells(name, names[scope]))
            return scope;
    fail("the scope \"%s\" is not one of NVPTX's", token_name(name));
}

// [syncscope("NAME")] ORDERING
static Atomicity read_atomicity(void) {
    AtomicScope scope = take_scope();
    return (Atomicity){take_order(), scope};
}

// [, align N]
static uint64_t read_alignment(const IrType *type) {
    if (!take_operand_comma())
        return type->alignment;
    expect_word("align");
    return take_alignment();
}

static void read_atomic_alignment(const IrType *type) {
    if (read_alignment(type) < type->size)
        fail("an atomic access must be aligned to its size");
}

static Value read_next_operand(void) {
    expect_sign(',');
    return read_operand();
}

static bool is_marked_invariant(void) {
    Token next = reader.token;
    Attachments attachments = {0};
    while (take_sign(','))
        read_attachment(&attachments);
    reader.token = next;
    return attachments.is_invariant;
}

// What __ldg becomes. The library has a form for each size that one instruction can load.
Value load_invariant(Value pointer, IrType *type, uint64_t alignment) {
    bool is_one_access = is_power_of_two(type->size) && type->size <= WIDEST_INVARIANT_LOAD &&
                         type->bits == 8 * type->size && alignment >= type->size;
    if (!is_one_access)
        return load(locate(pointer, alignment, 0), type);
    Value result = new_temporary(type);
    call_library("__ldg_bytes", basic_type(IR_VOID),
                 (Value[]){result, pointer, int_value((int)type->size)}, 3);
    return value_in(result.root, 0, type);
}

// load [atomic] [volatile] TYPE, POINTER [ATOMICITY] [, align N]
Value read_load(void) {
    uint32_t flags = read_flags();
    IrType *type = read_sized_type();
    Value pointer = read_next_operand();
    if (flags & IS_ATOMIC) {
        Atomicity atomicity = read_atomicity();
        read_atomic_alignment(type);
        return load_atomically(pointer, type, atomicity);
    }
    uint64_t alignment = read_alignment(type);
    if (pointer.type == pointer_type(SPACE_GLOBAL) && !flags && is_marked_invariant())
        return load_invariant(pointer, type, alignment);
    return load(locate(pointer, alignment, flags), type);
}

// store [atomic] [volatile] VALUE, POINTER [ATOMICITY] [, align N]
Value read_store(void) {
    uint32_t flags = read_flags();
    Value value = read_operand(), pointer = read_next_operand();
    if (flags & IS_ATOMIC) {
        store_atomically(pointer, value, read_atomicity());
        read_atomic_alignment(value.type);
    } else {
        store(locate(pointer, read_alignment(value.type), flags), value);
    }
    return no_value();
}

// atomicrmw [volatile] OPERATION POINTER, VALUE ATOMICITY [, align N]
Value read_atomic_update(void) {
    read_flags();
    Name operation = token_name(take(TOKEN_WORD, "an operation"));
    Value pointer = read_operand(), value = read_next_operand();
    Atomicity atomicity = read_atomicity();
    read_atomic_alignment(value.type);
    return update_atomically(operation, pointer, value, atomicity);
}

// cmpxchg [weak] [volatile] POINTER, EXPECTED, VALUE ATOMICITY ORDERING [, align N]
Value read_compare_exchange(void) {
    read_flags();
    Value pointer = read_operand(), expected = read_next_operand(), value = read_next_operand();
    Atomicity atomicity = read_atomicity();
    Order on_failure = take_order();
    read_atomic_alignment(value.type);
    return compare_exchange(pointer, expected, value, atomicity, on_failure);
}

// fence ATOMICITY
Value read_fence(void) {
    Atomicity atomicity = read_atomicity();
    return call_library("__nv_atomic_thread_fence", basic_type(IR_VOID),
                        (Value[]){int_value(atomicity.order), int_value(atomicity.scope)}, 2);
}
