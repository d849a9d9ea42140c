// A cubin is an ELF file. Its section .nv.info is a run of records, some of which give a number for
// a function's symbol. A kernel's static shared memory is the size of its section .nv.shared.NAME.
#include "ir_tools/ptxsim/runtime/cubin.h"

#include "common/support/names.h"

#include <gelf.h>
#include <string.h>

typedef struct {
    uint8_t format, attribute;
    uint16_t size; // Of the data that follows, in the format SIZED.
} Record;

typedef struct {
    uint32_t symbol, value;
} FunctionFact;

enum { SIZED = 4 };
enum { FRAME_SIZE = 0x11, MIN_STACK_SIZE = 0x12, REGISTER_COUNT = 0x2f };

// From this architecture on, a shared section begins with the system's bytes.
enum { FIRST_RESERVING_ARCHITECTURE = 90, RESERVED_SHARED_BYTES = 1024 };

#define SHARED_PREFIX ".nv.shared."

static KernelResources *resources_of(Cubin *cubin, Arena *arena, const char *name) {
    MapValue *entry = map_at(arena, &cubin->kernels, name_id(intern(name)));
    if (!entry->pointer)
        entry->pointer = NEW(arena, KernelResources);
    return entry->pointer;
}

static const char *symbol_name(Elf *elf, size_t table_index, uint32_t index) {
    Elf_Scn *table = elf_getscn(elf, table_index);
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!gelf_getshdr(table, &header) || !gelf_getsym(elf_getdata(table, NULL), index, &symbol))
        return NULL;
    return elf_strptr(elf, header.sh_link, symbol.st_name);
}

static bool read_records(Cubin *cubin, Arena *arena, Elf *elf, Elf_Scn *section, size_t symbols) {
    const Elf_Data *data = elf_rawdata(section, NULL);
    if (!data || (data->d_size && !data->d_buf))
        return false;
    for (size_t offset = 0; offset + sizeof(Record) <= data->d_size;) {
        Record record;
        FunctionFact fact;
        memcpy(&record, (const char *)data->d_buf + offset, sizeof record);
        const char *contents = (const char *)data->d_buf + offset + sizeof record;
        size_t size = record.format == SIZED ? record.size : 0;
        offset += sizeof record + size;
        if (offset > data->d_size)
            return false;
        bool is_stack = record.attribute == FRAME_SIZE || record.attribute == MIN_STACK_SIZE;
        if (size != sizeof fact || !(is_stack || record.attribute == REGISTER_COUNT))
            continue;
        memcpy(&fact, contents, sizeof fact);
        const char *name = symbol_name(elf, symbols, fact.symbol);
        if (!name)
            return false;
        KernelResources *resources = resources_of(cubin, arena, name);
        if (!is_stack)
            resources->registers = fact.value;
        else if (fact.value != UINT32_MAX) // The linker's mark of a stack that has no bound.
            resources->stack_bytes = MAX(resources->stack_bytes, fact.value);
    }
    return true;
}

static bool read_sections(Cubin *cubin, Arena *arena, Elf *elf, unsigned architecture) {
    GElf_Ehdr file;
    size_t names;
    if (!gelf_getehdr(elf, &file) || elf_getshdrstrndx(elf, &names))
        return false;
    // Until it is linked, a kernel lacks what its callees need.
    if (file.e_type != ET_EXEC)
        return true;
    size_t reserved = architecture >= FIRST_RESERVING_ARCHITECTURE ? RESERVED_SHARED_BYTES : 0;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name)
            return false;
        if (!strcmp(name, ".nv.info") && !read_records(cubin, arena, elf, section, header.sh_link))
            return false;
        if (!strcmp(name, ".rel.debug_frame") || !strcmp(name, ".rela.debug_frame"))
            read_frame_sizes(&cubin->frames, arena, elf, section);
        if (!strncmp(name, SHARED_PREFIX, strlen(SHARED_PREFIX)) && header.sh_size > reserved)
            resources_of(cubin, arena, name + strlen(SHARED_PREFIX))->shared_bytes =
                header.sh_size - reserved;
    }
    return true;
}

bool cubin_read(Cubin *cubin, Arena *arena, const void *bytes, size_t size, unsigned architecture) {
    // libelf wants memory that is aligned, and that it may write.
    Arena scratch = {0};
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(arena_copy(&scratch, bytes, size), size);
    bool is_whole = elf && read_sections(cubin, arena, elf, architecture);
    elf_end(elf);
    arena_release(&scratch);
    return is_whole;
}

const KernelResources *cubin_resources(const Cubin *cubin, const char *kernel) {
    const KernelResources *found = map_get(&cubin->kernels, name_id(intern(kernel))).pointer;
    return found && found->registers ? found : NULL;
}
