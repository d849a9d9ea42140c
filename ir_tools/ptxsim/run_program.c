// Starts a CUDA program with the stand-in runtime in place of NVIDIA's.

#include "common/support/files.h"
#include "ir_tools/ptxsim/command.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    bool has_kernels, uses_stand_in;
    const char *other_runtime; // A shared runtime of another major version.
} Linking;

static Arena arena;

static void read_needed_libraries(Elf *elf, Elf_Scn *section, size_t names, Linking *linking) {
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Dyn entry;
    for (int index = 0; data && gelf_getdyn(data, index, &entry); index++) {
        const char *name =
            entry.d_tag == DT_NEEDED ? elf_strptr(elf, names, entry.d_un.d_val) : NULL;
        if (name && (!strcmp(name, "libcudart.so.13") || !strcmp(name, "libcudart.so.12")))
            linking->uses_stand_in = true;
        else if (name && !strncmp(name, "libcudart.so", 12))
            linking->other_runtime = arena_format(&arena, "%s", name);
    }
}

// A script, or a program whose kernels are in its libraries, has no kernels as far as this sees.
static Linking read_linking(const char *path) {
    Linking linking = {0};
    int file = open(path, O_RDONLY);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    size_t section_names = 0;
    elf_getshdrstrndx(elf, &section_names);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        const char *name = elf_strptr(elf, section_names, header.sh_name);
        linking.has_kernels |= name && !strcmp(name, ".nvFatBinSegment");
        if (header.sh_type == SHT_DYNAMIC)
            read_needed_libraries(elf, section, header.sh_link, &linking);
    }
    elf_end(elf);
    close(file);
    return linking;
}

// A bare name means the file in this folder if there is one, or else a search of PATH.
static const char *find_program(const char *name) {
    if (strchr(name, '/'))
        return name;
    const char *folders = arena_format(&arena, ".:%s", getenv("PATH") ? getenv("PATH") : "");
    for (const char *folder = folders; *folder; folder += *folder == ':') {
        size_t length = strcspn(folder, ":");
        const char *path = arena_format(&arena, "%.*s/%s", (int)length, folder, name);
        if (!access(path, X_OK))
            return path;
        folder += length;
    }
    return name;
}

void run_program(char **words) {
    const char *path = find_program(words[0]);
    Linking linking = read_linking(path);
    if (linking.other_runtime)
        sim_refuse("'%s' uses %s, and ptxsim stands in only for that of CUDA 12 or 13", path,
                   linking.other_runtime);
    if (linking.has_kernels && !linking.uses_stand_in)
        sim_refuse("'%s' has the static CUDA runtime; link it with '-cudart shared'", path);
    const char *folder = path_beside_program(&arena, "../lib/nvopencc/ptxsim");
    const char *others = getenv("LD_LIBRARY_PATH");
    setenv("LD_LIBRARY_PATH",
           others && *others ? arena_format(&arena, "%s:%s", folder, others) : folder, true);
    execv(path, words);
    sim_refuse("cannot run '%s': %s", path, strerror(errno));
}
