// Loads and stores of matrices: wmma.load, wmma.store, ldmatrix, stmatrix and movmatrix.

#include "ir_tools/ptxsim/ptx/instructions/fragments.h"
#include "ir_tools/ptxsim/ptx/warp/access.h"

#include <string.h>

enum { LINE_ALIGNMENT = 16, MAX_LINE_BYTES = 128 };

static uint64_t team_address(const Team *team, unsigned lane) {
    const Address *address = team->instruction->addresses;
    return (row_in(team->registers[lane], address->base)[lane] + address->offset) & address->mask;
}

// A matrix in memory is lines, which are its rows or its columns.
typedef struct {
    Fragment fragment;
    unsigned line_count, line_length;
    uint64_t address, stride_bytes;
} Stored;

// The variants are the shape, the role and the layout.
static Stored describe_stored(Warp *warp, const Team *team) {
    const Instruction *instruction = team->instruction;
    const Form *form = instruction->form;
    Role role = MIN((Role)form->variants[1], MATRIX_C);
    Stored stored = {describe_fragment(warp, 0, form->types, role, LAYOUT_OPAQUE)};
    Fragment *fragment = &stored.fragment;
    fragment->is_column_major = form->variants[2];
    stored.line_count = fragment->is_column_major ? fragment->columns : fragment->rows;
    stored.line_length = fragment->is_column_major ? fragment->rows : fragment->columns;
    if (stored.line_length * form->types->bits > 8 * MAX_LINE_BYTES)
        refuse_instruction(warp, "wmma has no such shape for .%s", form->types->name);
    stored.address = team_address(team, 0);
    uint32_t stride = (uint32_t)*team_operand(team, fragment->register_count, 0);
    FOR_EACH_LANE(lane, ALL_LANES)
        if (team_address(team, lane) != stored.address ||
            (uint32_t)*team_operand(team, fragment->register_count, lane) != stride)
            fault(warp, lane, SIM_ILLEGAL_INSTRUCTION, "its address or stride is not lane 0's");
    stored.stride_bytes =
        (uint64_t)(instruction->operand_count == 3 ? stride : stored.line_length) *
        form->types->bits / 8;
    return stored;
}

// The manual asks lines to be aligned to a fragment's size, and the CUDA guide only to 16 bytes.
static AccessRequest line_request(const Stored *stored, Access kind) {
    unsigned size = stored->line_length * stored->fragment.type->bits / 8;
    unsigned fragment_bytes = stored->fragment.register_count * 4;
    return (AccessRequest){size, MIN(fragment_bytes, LINE_ALIGNMENT), kind};
}

static uint64_t *element_in_line(const Stored *stored, uint64_t *elements, unsigned line,
                                 unsigned index) {
    unsigned columns = stored->fragment.columns;
    return &elements[stored->fragment.is_column_major ? index * columns + line
                                                      : line * columns + index];
}

static void run_load_fragment(Warp *warp, const Instruction *instruction, Lanes lanes) {
    static _Thread_local uint64_t elements[MAX_ELEMENTS];
    Team team;
    if (!assemble_whole_warp(warp, lanes, &team))
        return;
    Stored stored = describe_stored(warp, &team);
    AccessRequest request = line_request(&stored, ACCESS_READ);
    unsigned bits = stored.fragment.type->bits;
    for (unsigned line = 0; line < stored.line_count; line++) {
        uint64_t words[MAX_LINE_BYTES / 8] = {0};
        memcpy(words,
               locate(warp, line, instruction->addresses->space,
                      stored.address + line * stored.stride_bytes, request),
               request.size);
        for (unsigned index = 0; index < stored.line_length; index++)
            *element_in_line(&stored, elements, line, index) =
                words[index * bits / 64] >> index * bits % 64;
    }
    write_fragment(&team, &stored.fragment, elements);
}

static void run_store_fragment(Warp *warp, const Instruction *instruction, Lanes lanes) {
    static _Thread_local uint64_t elements[MAX_ELEMENTS];
    Team team;
    if (!assemble_whole_warp(warp, lanes, &team))
        return;
    Stored stored = describe_stored(warp, &team);
    AccessRequest request = line_request(&stored, ACCESS_WRITE);
    unsigned bits = stored.fragment.type->bits;
    read_fragment(&team, &stored.fragment, elements);
    for (unsigned line = 0; line < stored.line_count; line++) {
        uint64_t words[MAX_LINE_BYTES / 8] = {0};
        for (unsigned index = 0; index < stored.line_length; index++)
            words[index * bits / 64] |= *element_in_line(&stored, elements, line, index)
                                        << index * bits % 64;
        uint8_t *bytes = locate(warp, line, instruction->addresses->space,
                                stored.address + line * stored.stride_bytes, request);
        write_bytes(warp, line, bytes, words, request.size);
    }
}

// An 8 by 8 matrix of 16-bit elements. Lane `l` holds two neighbours in row `l / 4`.
typedef uint16_t Tile[8][8];

static uint16_t *tile_element(Tile tile, bool is_transposed, unsigned lane, unsigned part) {
    unsigned row = lane / 4, column = lane % 4 * 2 + part;
    return is_transposed ? &tile[column][row] : &tile[row][column];
}

static void read_tile(const Team *team, unsigned position, bool is_transposed, Tile tile) {
    FOR_EACH_LANE(lane, ALL_LANES)
        for (unsigned part = 0; part < 2; part++)
            *tile_element(tile, is_transposed, lane, part) =
                (uint16_t)(*team_operand(team, position, lane) >> 16 * part);
}

static void write_tile(const Team *team, unsigned position, bool is_transposed, Tile tile) {
    FOR_EACH_LANE(lane, ALL_LANES)
        *team_operand(team, position, lane) = *tile_element(tile, is_transposed, lane, 0) |
                                              (uint64_t)*tile_element(tile, is_transposed, lane, 1)
                                                  << 16;
}

// Each lane gives one row's address. Returns the number of tiles.
static unsigned locate_rows(Warp *warp, const Team *team, Access kind, uint8_t **rows) {
    const Instruction *instruction = team->instruction;
    unsigned count = 1u << instruction->form->variants[0];
    if (instruction->list_sizes[0] != count)
        refuse_instruction(warp, "it needs %u registers, not %u", count,
                           instruction->list_sizes[0]);
    for (unsigned lane = 0; lane < 8 * count; lane++) {
        rows[lane] = locate(warp, lane, instruction->addresses->space, team_address(team, lane),
                            (AccessRequest){LINE_ALIGNMENT, LINE_ALIGNMENT, kind});
        if (!is_shared(warp->block, rows[lane]))
            fault(warp, lane, SIM_WRONG_SPACE, "the matrix must be in shared memory");
    }
    return count;
}

static void run_load_tiles(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Team team;
    uint8_t *rows[SIM_WARP_SIZE];
    if (!assemble_whole_warp(warp, lanes, &team))
        return;
    for (unsigned index = 0, count = locate_rows(warp, &team, ACCESS_READ, rows); index < count;
         index++) {
        Tile tile;
        for (unsigned row = 0; row < 8; row++)
            memcpy(tile[row], rows[8 * index + row], sizeof tile[row]);
        write_tile(&team, index, HAS(instruction->form, TRANS), tile);
    }
}

static void run_store_tiles(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Team team;
    uint8_t *rows[SIM_WARP_SIZE];
    if (!assemble_whole_warp(warp, lanes, &team))
        return;
    for (unsigned index = 0, count = locate_rows(warp, &team, ACCESS_WRITE, rows); index < count;
         index++) {
        Tile tile;
        read_tile(&team, index, HAS(instruction->form, TRANS), tile);
        for (unsigned row = 0; row < 8; row++)
            write_bytes(warp, 8 * index + row, rows[8 * index + row], tile[row], sizeof tile[row]);
    }
}

static void run_transpose(Warp *warp, const Instruction *instruction, Lanes lanes) {
    Team team;
    Tile tile;
    (void)instruction;
    if (!assemble_whole_warp(warp, lanes, &team))
        return;
    read_tile(&team, 1, false, tile);
    write_tile(&team, 0, true, tile);
}

#define FRAGMENT " sync aligned " SHAPES " =a|b|c|d =row|col global|shared|shared::cta? "
#define NARROW "f16|bf16|tf32|f32|s32|s8|u8|s4|u4|b1"
#define TILES " sync aligned m8n8 =x1|x2|x4 trans? shared|shared::cta? b16"

const Syntax matrix_move_syntax[] = {
    {"wmma load" FRAGMENT NARROW, "={b32*} @ u32?", run_load_fragment, FLOW_PAUSES},
    {"wmma load" FRAGMENT "f64", "={T*} @ u32?", run_load_fragment, FLOW_PAUSES},
    {"wmma store" FRAGMENT NARROW, "@ {b32*} u32?", run_store_fragment, FLOW_PAUSES},
    {"wmma store" FRAGMENT "f64", "@ {T*} u32?", run_store_fragment, FLOW_PAUSES},
    {"ldmatrix" TILES, "={b32*} @", run_load_tiles, FLOW_PAUSES},
    {"stmatrix" TILES, "@ {b32*}", run_store_tiles, FLOW_PAUSES},
    {"movmatrix sync aligned m8n8 trans b16", "=b32 b32", run_transpose, FLOW_PAUSES},
    {0},
};
