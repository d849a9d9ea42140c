// Unless it was linked from several files, a cubin's .nv.info has only each kernel's total. But
// .debug_frame is always there, with DWARF's call frame information (DWARF 3, section 6.4): an
// entry for each function, in which the frame's size is the largest offset of the canonical frame
// address.
#include "ir_tools/ptxsim/runtime/frames.h"

#include "common/support/map.h"

#include <string.h>

// The start of an entry, in DWARF's 64-bit format.
typedef struct __attribute__((packed)) {
    uint32_t escape;
    uint64_t length, common_entry, location, range;
} Entry;

typedef struct {
    const uint8_t *next, *end;
} Reader;

// The operands of each instruction: a digit is that many bytes, `n` a LEB128 number, `b` a block,
// and `o` the offset that we look for.
static const char *const operands[] = {"",   "8",  "1",  "2", "4",  "nn", "n", "n",
                                       "n",  "nn", "",   "",  "no", "n",  "o", "b",
                                       "nb", "nn", "nn", "n", "nn", "nn", "nb"};
enum { PRIMARY_SHIFT = 6, PRIMARY_OFFSET = 2 };

enum { ENTRY_FLAG = 0x10 }; // In the st_other of a kernel's symbol.

static uint64_t read_number(Reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; reader->next < reader->end && shift < 64; shift += 7) {
        number |= (uint64_t)(*reader->next & 0x7f) << shift;
        if (*reader->next++ < 0x80)
            break;
    }
    return number;
}

static void skip(Reader *reader, uint64_t count) {
    reader->next += MIN(count, (uint64_t)(reader->end - reader->next));
}

static uint32_t largest_offset(Reader reader) {
    uint64_t largest = 0;
    while (reader.next < reader.end) {
        uint8_t opcode = *reader.next++, primary = opcode >> PRIMARY_SHIFT;
        if (!primary && opcode >= COUNT_OF(operands))
            break;
        const char *kinds = !primary ? operands[opcode] : primary == PRIMARY_OFFSET ? "n" : "";
        for (; *kinds; kinds++) {
            bool is_fixed = *kinds <= '9';
            uint64_t value = is_fixed ? (uint64_t)(*kinds - '0') : read_number(&reader);
            if (is_fixed || *kinds == 'b')
                skip(&reader, value);
            else if (*kinds == 'o')
                largest = MAX(largest, value);
        }
    }
    return (uint32_t)MIN(largest, INT32_MAX);
}

// Each one's FrameSize, with no size yet, by its section and offset.
static Map index_functions(Arena *arena, Elf *elf, Elf_Scn *table) {
    Map functions = {0};
    GElf_Shdr header;
    GElf_Sym symbol;
    Elf_Data *symbols = gelf_getshdr(table, &header) ? elf_getdata(table, NULL) : NULL;
    for (int index = 0; gelf_getsym(symbols, index, &symbol); index++) {
        FrameSize function = {elf_strptr(elf, header.sh_link, symbol.st_name), 0,
                              symbol.st_other & ENTRY_FLAG};
        if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && function.symbol)
            map_at(arena, &functions, pair_key(symbol.st_shndx, (uint32_t)symbol.st_value))
                ->pointer = arena_copy(arena, &function, sizeof function);
    }
    return functions;
}

static bool read_relocation(Elf_Data *data, bool has_addend, int index, GElf_Rela *relocation) {
    GElf_Rel plain;
    if (has_addend)
        return gelf_getrela(data, index, relocation);
    if (!gelf_getrel(data, index, &plain))
        return false;
    *relocation = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

// Finds the entry whose location is at that offset, if there is one.
static bool read_entry(const Elf_Data *frames, uint64_t location, Entry *entry, Reader *program) {
    uint64_t start = location - offsetof(Entry, location);
    if (start > frames->d_size || frames->d_size - start < sizeof *entry)
        return false;
    const uint8_t *bytes = (const uint8_t *)frames->d_buf + start;
    memcpy(entry, bytes, sizeof *entry);
    size_t head = offsetof(Entry, common_entry);
    if (entry->escape != UINT32_MAX || entry->length > frames->d_size - start - head)
        return false;
    *program = (Reader){bytes + sizeof *entry, bytes + head + entry->length};
    return true;
}

void read_frame_sizes(FrameSizes *sizes, Arena *arena, Elf *elf, Elf_Scn *relocations) {
    GElf_Shdr header;
    if (!gelf_getshdr(relocations, &header))
        return;
    Elf_Scn *table = elf_getscn(elf, header.sh_link);
    const Elf_Data *frames = elf_rawdata(elf_getscn(elf, header.sh_info), NULL);
    if (!frames || !frames->d_buf)
        return;
    Arena scratch = {0};
    Map functions = index_functions(&scratch, elf, table);
    Elf_Data *data = elf_getdata(relocations, NULL);
    bool has_addends = header.sh_type == SHT_RELA;
    GElf_Rela relocation;
    for (int index = 0; read_relocation(data, has_addends, index, &relocation); index++) {
        Entry entry;
        Reader program;
        GElf_Sym base;
        if (!read_entry(frames, relocation.r_offset, &entry, &program) ||
            !gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(relocation.r_info), &base))
            continue;
        uint64_t offset =
            base.st_value + (has_addends ? (uint64_t)relocation.r_addend : entry.location);
        const FrameSize *function =
            map_get(&functions, pair_key(base.st_shndx, (uint32_t)offset)).pointer;
        if (function)
            PUSH(arena, *sizes,
                 (FrameSize){arena_format(arena, "%s", function->symbol), largest_offset(program),
                             function->is_kernel});
    }
    arena_release(&scratch);
}
