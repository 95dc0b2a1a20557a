#include "refine/symbolic/binary.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "collect/child.h"
#include "instrument/bitcode_copy.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/MemoryBuffer.h>

#include <zstd.h>

#include <filesystem>

namespace tacit::symbolic {
namespace {

namespace elf = llvm::ELF;
using ElfFile = llvm::object::ELF64LEFile;

constexpr std::uint64_t kLargestBitcode = 1ULL << 31U;

[[noreturn]] void throwDamaged(const std::string& path, const std::string& cause) {
  throw Error("'" + displayPath(path) + "' is damaged (" + cause + "); build it again");
}

template <typename Value>
Value checked(llvm::Expected<Value> value, const std::string& path) {
  if (!value) throwDamaged(path, llvm::toString(value.takeError()));
  return std::move(*value);
}

/// Gives the object file of each copy of bitcode, by its address.
std::map<std::uint64_t, unsigned> readSymbols(const ElfFile& file, const ElfFile::Elf_Shdr& table,
                                              Binary& binary) {
  const llvm::StringRef names = checked(file.getStringTableForSymtab(table), binary.path);
  std::map<std::uint64_t, unsigned> owners;
  unsigned object = 1;
  for (const auto& symbol : checked(file.symbols(&table), binary.path)) {
    if (symbol.getType() == elf::STT_FILE) ++object;
    if (symbol.isUndefined() ||
        (symbol.getType() != elf::STT_FUNC && symbol.getType() != elf::STT_OBJECT))
      continue;
    const llvm::StringRef name = checked(symbol.getName(names), binary.path).split('@').first;
    if (name.starts_with(instrument::kBitcodeSymbol)) owners[symbol.st_value] = object;
    const bool isLocal = symbol.getBinding() == elf::STB_LOCAL;
    binary.symbols.emplace(name, Binary::Symbol{symbol.st_value, isLocal ? object : 0});
  }
  return owners;
}

std::string inflated(llvm::StringRef frame, const std::string& path) {
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  std::string bytes(size > kLargestBitcode ? 0 : size, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size)
    throwDamaged(path, "its bitcode cannot be unpacked");
  return bytes;
}

void readCopies(const ElfFile& file, const ElfFile::Elf_Shdr& section, Binary& binary) {
  std::map<std::uint64_t, unsigned> owners;
  for (const auto& table : checked(file.sections(), binary.path))
    if (table.sh_type == elf::SHT_SYMTAB) owners = readSymbols(file, table, binary);
  if (owners.empty())
    throw Error("'" + displayPath(binary.path) +
                "' has been stripped of its symbols; link it without -s, and do not strip it");
  const llvm::DataExtractor contents(checked(file.getSectionContents(section), binary.path),
                                     /*IsLittleEndian=*/true, 8);
  for (const auto& [address, object] : owners) {
    std::uint64_t offset = address - section.sh_addr;
    const std::uint64_t size = contents.getU64(&offset);
    binary.copies.push_back({inflated(contents.getBytes(&offset, size), binary.path), object});
  }
}

Binary readBinary(const std::string& path, bool isProgram) {
  const auto buffer = llvm::MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
  if (!buffer) throwFileError("read", path, buffer.getError().value());
  const llvm::StringRef bytes = (*buffer)->getBuffer();
  if (!bytes.starts_with(elf::ElfMagic))
    throw Error("'" + displayPath(path) + "' is not a compiled program; name what tacit-cc linked");
  const ElfFile file = checked(ElfFile::create(bytes), path);
  if (file.getHeader().e_machine != elf::EM_X86_64)
    throw Error("'" + displayPath(path) + "' is not for x86-64, which refine needs");
  if (file.getHeader().e_type == elf::ET_REL)
    throw Error("'" + displayPath(path) + "' is an object file; name a program that links it");

  Binary binary{.path = std::filesystem::canonical(path)};
  for (const auto& segment : checked(file.program_headers(), path))
    binary.isExecutable |= segment.p_type == elf::PT_INTERP;
  const auto sections = checked(file.sections(), path);
  for (const auto& section : sections)
    if (checked(file.getSectionName(section), path) == instrument::kBitcodeSection)
      readCopies(file, section, binary);
  if (!isProgram) return binary;

  if (llvm::none_of(checked(file.dynamicEntries(), path),
                    [](const auto& entry) { return entry.getTag() == elf::DT_NEEDED; }))
    throw Error("'" + displayPath(path) + "' is linked statically, so no input can be replayed " +
                "in it; link it without -static");
  // A program without probes may still hold the one copy of a library's variable.
  for (const auto& table : sections)
    if (binary.copies.empty() && table.sh_type == elf::SHT_DYNSYM) readSymbols(file, table, binary);
  return binary;
}

std::vector<std::string> librariesOf(const std::string& program) {
  collect::Child loader({.command = {"ldd", program}, .environment = {"LC_ALL=C"}});
  while (!loader.wait(std::chrono::seconds(1))) continue;
  const std::string listing = loader.takeOutput();
  std::vector<std::string> paths;
  for (const llvm::StringRef line : splitLines(listing)) {
    const auto [name, target] = line.trim().split(" => ");
    if (target == "not found")
      throw Error("'" + displayPath(program) + "' needs " + name.str() +
                  ", which the loader cannot find; set LD_LIBRARY_PATH");
    const llvm::StringRef path = (target.empty() ? name : target).rsplit(" (0x").first;
    if (std::error_code error; std::filesystem::is_regular_file(path.str(), error))
      paths.push_back(path.str());
  }
  return paths;
}

} // namespace

std::optional<std::uint64_t> Binary::addressIn(unsigned file, std::string_view name) const {
  for (const auto& [key, symbol] : llvm::make_range(symbols.equal_range(name)))
    if (symbol.file == file) return symbol.address;
  return std::nullopt;
}

std::optional<std::uint64_t> Binary::addressOfOnly(std::string_view name) const {
  if (symbols.count(name) != 1) return std::nullopt;
  return symbols.find(name)->second.address;
}

std::vector<Binary> binariesOf(const std::string& program) {
  std::vector<Binary> binaries{readBinary(program, /*isProgram=*/true)};
  for (const std::string& library : librariesOf(binaries[0].path))
    binaries.push_back(readBinary(library, /*isProgram=*/false));
  if (llvm::all_of(binaries, [](const Binary& each) { return each.copies.empty(); }))
    throw Error("neither '" + displayPath(program) + "' nor its libraries hold bitcode; build " +
                "it with tacit-cc, and without --tacit-enforce, --tacit-paths or --tacit-inject");
  return binaries;
}

} // namespace tacit::symbolic
