// An ELF file in the making: sections, symbols and relocations, which libelf then writes.
#pragma once

#include "common/support/vector.h"

#include <elf.h>

typedef VECTOR(uint8_t) Bytes;

typedef struct {
    Elf64_Shdr header; // Its size counts only if it has no bytes.
    uint32_t index;
    Bytes bytes;
    VECTOR(Elf64_Rela) relocations;
} Section;

typedef struct {
    Arena *arena;
    Elf64_Ehdr header;
    VECTOR(Section *) sections;
    Section *section_names, *symbol_names, *symbols;
    VECTOR(Elf64_Phdr) segments;
} ElfFile;

// Starts with the three tables.
ElfFile elf_file_new(Arena *arena);

// Sections lie in the file in the order in which they are added.
Section *add_section(ElfFile *file, const char *name, uint32_t type, uint64_t flags,
                     uint64_t alignment);

// Returns its index. The local ones must be added first.
uint32_t add_symbol(ElfFile *file, const char *name, const Section *section, Elf64_Sym symbol);

void append_bytes(ElfFile *file, Section *section, const void *bytes, size_t size);
void append_zeros(ElfFile *file, Section *section, size_t size);
void append_number(ElfFile *file, Section *section, uint64_t value, size_t size);
void append_string(ElfFile *file, Section *section, const char *text); // With its NUL.

void add_relocation(ElfFile *file, Section *section, uint64_t offset, uint32_t symbol,
                    uint32_t type, int64_t addend);

// Gives each section its offset, after adding those that hold relocations. The table of segments
// will be at header.e_phoff.
void lay_out_sections(ElfFile *file, bool always_has_addends);

void write_elf_file(ElfFile *file, int descriptor);
