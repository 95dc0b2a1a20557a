// Names come from each file's own symbol table, since the dynamic one has no statics.
#include "runtime/stack.h"

#include "runtime/machine.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <span>
#include <sys/mman.h>
#include <sys/syscall.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): only C++ has it.
extern "C" [[gnu::weak, gnu::visibility("default")]] char* __cxa_demangle(const char*, char*,
                                                                          std::size_t*, int*);

namespace tacit::runtime {
namespace {

constexpr int kMostStackFrames = 32;

struct CodePlace {
  /// In the process at first, and in the file once that is found.
  std::uintptr_t address = 0;
  /// Empty for the program itself.
  const char* file = nullptr;
};

int findFile(dl_phdr_info* object, std::size_t /*size*/, void* wanted) {
  auto& place = *static_cast<CodePlace*>(wanted);
  for (const Elf64_Phdr& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD ||
        place.address - object->dlpi_addr - segment.p_vaddr >= segment.p_memsz)
      continue;
    place = {.address = place.address - object->dlpi_addr, .file = object->dlpi_name};
    return 1;
  }
  return 0;
}

class ElfFile {
public:
  explicit ElfFile(const char* path) {
    const long file = systemCall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    const long bytes = systemCall(SYS_lseek, file, 0, SEEK_END);
    const long address = systemCall(SYS_mmap, 0, bytes, PROT_READ, MAP_PRIVATE, file);
    if (address > 0) bytes_ = {reinterpret_cast<const char*>(address), std::size_t(bytes)};
    systemCall(SYS_close, file);
  }
  ~ElfFile() {
    if (!bytes_.empty()) systemCall(SYS_munmap, bytes_.data(), bytes_.size());
  }
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  /// Null if no symbol covers it.
  const char* functionAt(std::uintptr_t address) const {
    const auto header = table<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr));
    if (header.empty()) return nullptr;
    const auto sections =
        table<Elf64_Shdr>(header[0].e_shoff, header[0].e_shnum * sizeof(Elf64_Shdr));
    for (const Elf64_Shdr& section : sections) {
      const bool holdsSymbols = section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM;
      if (!holdsSymbols || section.sh_link >= sections.size()) continue;
      const Elf64_Shdr& strings = sections[section.sh_link];
      const auto names = table<char>(strings.sh_offset, strings.sh_size);
      for (const Elf64_Sym& symbol : table<Elf64_Sym>(section.sh_offset, section.sh_size))
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC &&
            address - symbol.st_value < symbol.st_size && symbol.st_name < names.size())
          return &names[symbol.st_name];
    }
    return nullptr;
  }

private:
  /// Empty unless it lies within the file.
  template <class Item>
  std::span<const Item> table(std::size_t offset, std::size_t bytes) const {
    if (offset > bytes_.size() || bytes > bytes_.size() - offset) return {};
    return {reinterpret_cast<const Item*>(bytes_.data() + offset), bytes / sizeof(Item)};
  }

  std::span<const char> bytes_;
};

/// Leaves out the runtime's own. Returns whether the frame is that of `main`.
bool addFrame(Report& report, const void* returnAddress) {
  CodePlace place{.address = reinterpret_cast<std::uintptr_t>(returnAddress) - 1};
  if (dl_iterate_phdr(findFile, &place) == 0) {
    report.add("    at %p\n", returnAddress);
    return false;
  }
  const bool isProgram = place.file == nullptr || place.file[0] == '\0';
  const ElfFile file(isProgram ? "/proc/self/exe" : place.file);
  const char* symbol = file.functionAt(place.address);
  if (symbol == nullptr) symbol = "?";
  if (std::strncmp(symbol, "__tacit_", std::strlen("__tacit_")) == 0) return false;
  char* readable = __cxa_demangle != nullptr && std::strncmp(symbol, "_Z", 2) == 0
                       ? __cxa_demangle(symbol, nullptr, nullptr, nullptr)
                       : nullptr;
  report.add("    at %.200s (%s+%#lx)\n", readable != nullptr ? readable : symbol,
             isProgram ? program_invocation_name : place.file, place.address);
  std::free(readable);
  return std::strcmp(symbol, "main") == 0;
}

} // namespace

void addStack(Report& report, const void* innermost) {
  std::array<void*, kMostStackFrames> frames;
  const int count = backtrace(frames.data(), kMostStackFrames);
  int first = 0;
  while (first < count && frames[first] != innermost) ++first;
  if (addFrame(report, innermost)) return;
  for (int at = first + 1; at < count; ++at)
    if (addFrame(report, frames[at])) return;
  if (count == kMostStackFrames) report.add("    ...\n");
}

} // namespace tacit::runtime
