// Since Volta, lanes at different shfl, vote, match or redux instructions of a program exchange
// values if their masks are the same. The machine only joins lanes that are at one instruction. So
// where that may matter, a run of such operations is copied. It runs as it is if all the mask's
// lanes are there, and otherwise its copy calls one routine for each operation, where they meet.
//
//     WARPSYNC m                 @(m & ~active) BRA -> apart, together
//     d = SHFL a, b, c    =>     together: d1 = SHFL a, b, c
//                                apart:    d2 = CALL (WARPSYNC; SHFL) m, a, b, c
//                                d = PHI [d1, d2]
#include "be/sass/assembly.h"
#include "be/sass/control/regions.h"

// A routine's registers. Its results are in the first two.
enum { MASK = FIRST_ARGUMENT, BOUNDS, VALUE, LANE, MEETING_REGISTERS, RESULT = MASK, OUTCOME };
enum { RUN_LIMIT = 200 }; // In instructions.

static void put(CubinModule *cubin, CubinFunction *routine, Instruction instruction) {
    PUSH(&cubin->arena, routine->code, to_machine(NULL, &instruction));
}

static void write_routine(CubinModule *cubin, CubinFunction *routine,
                          const SassOperation *operation) {
    Operand outcome = fixed(SASS_PREDICATE, 0),
            uniform = fixed(SASS_UNIFORM_REGISTER, REDUCTION_REGISTER);
    Instruction exchange = {operation, .results = {general(RESULT)}, .sources = {general(VALUE)}};
    if (operation->opcode == SASS_VOTE) {
        put(cubin, routine,
            (Instruction){OPERATION("ISETP.NE.AND"), .results = {outcome},
                          .sources = {general(VALUE), ZERO}});
        exchange.sources[0] = exchange.results[1] = outcome;
    } else if (operation->opcode == SASS_SHFL) {
        exchange.results[1] = outcome;
        exchange.sources[1] = general(LANE);
        exchange.sources[2] = general(BOUNDS);
    } else if (operation->opcode == SASS_REDUX) {
        exchange.results[0] = uniform;
    }
    put(cubin, routine, (Instruction){OPERATION("WARPSYNC"), .sources = {general(MASK)}});
    put(cubin, routine, exchange);
    if (operation->opcode == SASS_REDUX)
        put(cubin, routine,
            (Instruction){OPERATION("MOV"), .results = {general(RESULT)}, .sources = {uniform}});
    if (exchange.results[1].kind)
        put(cubin, routine,
            (Instruction){OPERATION("SEL"), .results = {general(OUTCOME)},
                          .sources = {ZERO, immediate(1), negated(outcome)}});
    put(cubin, routine,
        (Instruction){OPERATION("MOV"), .results = {general(RETURN_ADDRESS + 1)},
                      .sources = {ZERO}});
    put(cubin, routine,
        (Instruction){OPERATION("RET.REL.NODEC"), .sources = {general(RETURN_ADDRESS)}});
}

// A dump has no module, and so no routines.
static Operand routine_for(Assembly *assembly, const SassOperation *operation) {
    if (!assembly)
        return (Operand){SASS_FUNCTION, .value = 0};
    MapValue *entry = map_at(&assembly->arena, &assembly->meetings, name_id(operation->name));
    if (!entry->pointer) {
        entry->pointer =
            cubin_add_function(assembly->cubin, routine_name(&assembly->arena, operation->name));
        write_routine(assembly->cubin, entry->pointer, operation);
    }
    return (Operand){SASS_FUNCTION, .value = ((CubinFunction *)entry->pointer)->index};
}

Instruction *exchange_after(const Instruction *sync) {
    if (opcode_of(sync) != SASS_WARPSYNC || sync->flags & IS_VOLATILE)
        return NULL;
    Instruction *next = sync->next;
    while (!(next->operation->traits & (SASS_IS_CONVERGENT | SASS_IS_FENCE | SASS_JUMPS)))
        next = next->next;
    unsigned opcode = opcode_of(next);
    bool exchanges =
        opcode == SASS_SHFL || opcode == SASS_VOTE || opcode == SASS_MATCH || opcode == SASS_REDUX;
    return exchanges ? next : NULL;
}

// A move takes REDUX's result out of its uniform register, unless nothing uses that.
static Instruction *last_part_of(Instruction *exchange) {
    Instruction *reader = exchange->next;
    while (opcode_of(exchange) == SASS_REDUX && reader->next && !uses_fixed_register(reader))
        reader = reader->next;
    bool is_reader =
        uses_fixed_register(reader) && reader->sources[0].kind == SASS_UNIFORM_REGISTER;
    return opcode_of(exchange) == SASS_REDUX && is_reader ? reader : exchange;
}

static void call_in_place(Compilation *compilation, Instruction *exchange, Operand mask) {
    MachineFunction *function = compilation->machine;
    const SassOperation *move = OPERATION("MOV");
    const Operand *sources = exchange->sources, *results = exchange->results;
    Operand value = sources[0];
    if (opcode_of(exchange) == SASS_VOTE)
        INSERT(function, exchange, OPERATION("SEL"),
               value = new_operand(function, SASS_REGISTER, 1), ZERO, immediate(1),
               negated(sources[0]));
    INSERT(function, exchange, move, general(MASK), mask);
    for (unsigned word = 0; word < MAX(value.count, 1); word++)
        INSERT(function, exchange, move, general(VALUE + word),
               value.count ? word_of(value, word) : value);
    if (opcode_of(exchange) == SASS_SHFL) {
        INSERT(function, exchange, move, general(LANE), sources[1]);
        INSERT(function, exchange, move, general(BOUNDS), sources[2]);
    } else if (!value.count && exchange->operation->source_widths[0] == 2) {
        INSERT(function, exchange, move, general(VALUE + 1), ZERO);
    }
    INSERT(function, exchange, OPERATION("CALL.REL.NOINC"), ABSENT,
           routine_for(compilation->assembly, exchange->operation), immediate(MEETING_REGISTERS),
           immediate(1), immediate(0));

    if (results[0].count)
        INSERT(function, exchange, move, results[0], general(RESULT));
    if (results[1].count) {
        Operand outcome = new_operand(function, SASS_REGISTER, 1);
        INSERT(function, exchange, move, outcome, general(OUTCOME));
        INSERT(function, exchange, OPERATION("ISETP.NE.AND"), results[1], outcome, ZERO);
    }
    Instruction *reader = last_part_of(exchange);
    if (reader != exchange) {
        INSERT(function, exchange, move, reader->results[0], general(RESULT));
        remove_instruction(reader);
    }
    remove_instruction(exchange);
}

// The last instruction of the run that starts at the WARPSYNC.
static Instruction *end_of_run(const Instruction *sync) {
    Instruction *last = exchange_after(sync);
    unsigned length = 0;
    for (Instruction *next = last->next; length++ < RUN_LIMIT; next = next->next) {
        if (exchange_after(next) && same_operand(next->sources, sync->sources))
            last = next = exchange_after(next);
        else if (next->operation->traits & (SASS_IS_FENCE | SASS_JUMPS))
            break;
    }
    return last_part_of(last);
}

// Both copies get new values, and the old ones become phis.
static void copy_run(Compilation *compilation, MachineBlock *together, MachineBlock *apart,
                     MachineBlock *join) {
    MachineFunction *function = compilation->machine;
    Map renamed = {0}; // By the old value: its phi.
    for (Instruction *original = together->first; original != together->last;
         original = original->next) {
        Instruction *copy = arena_copy(function->arena, original, sizeof *original);
        insert_before(apart->last, copy);
        for (unsigned side = 0; side < 2; side++) {
            Instruction *instruction = side ? copy : original;
            FOR_EACH_READ(value, instruction) {
                const Instruction *phi = map_get(&renamed, *value).pointer;
                *value = phi ? phi->incoming[side] : *value;
            }
            FOR_EACH_WRITE(value, instruction) {
                MapValue *entry = map_at(&compilation->scratch, &renamed, *value);
                Instruction *phi = entry->pointer =
                    side ? entry->pointer : new_phi(function, join, value_operand->kind);
                phi->results[0].values[0] = *value;
                *value = phi->incoming[side] = new_value(function, value_operand->kind);
            }
        }
    }
}

void let_lanes_meet(Compilation *compilation, Instruction *sync) {
    MachineFunction *function = compilation->machine;
    MachineBlock *head = sync->block, *join = split_block(function, end_of_run(sync)->next);
    MachineBlock *together = split_block(function, sync), *apart = new_block(function);
    Operand mask = sync->sources[0], active = new_operand(function, SASS_REGISTER, 1);
    Operand lacks_lanes = new_operand(function, SASS_PREDICATE, 1);
    end_with_branch(function, together, ABSENT, join, NULL);
    end_with_branch(function, apart, ABSENT, join, NULL);
    end_with_branch(function, head, lacks_lanes, apart, together);
    INSERT(function, head->last, OPERATION("VOTE.ANY"), active, ALWAYS)->flags = IS_VOLATILE;
    INSERT(function, head->last, OPERATION("LOP3.LUT"), ABSENT, mask, active, ZERO,
           immediate(TABLE_A & ~TABLE_B))
        ->results[1] = lacks_lanes;
    apart->is_cold = true;
    copy_run(compilation, together, apart, join);
    FOR_EACH_INSTRUCTION(instruction, together)
        if (opcode_of(instruction) == SASS_WARPSYNC)
            remove_instruction(instruction);
    for (Instruction *instruction = apart->first; instruction;) {
        Instruction *exchange = exchange_after(instruction), *before = instruction->previous;
        if (!exchange) {
            instruction = instruction->next;
            continue;
        }
        call_in_place(compilation, exchange, mask);
        remove_instruction(instruction);
        instruction = before ? before->next : apart->first;
    }
}
