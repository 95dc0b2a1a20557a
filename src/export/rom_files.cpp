// The ROMs as `$readmemh` reads them, and the tables that explain them.
#include "base/files.h"
#include "base/text.h"
#include "export/rom.h"
#include "spec/match.h"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace tacit::exporting {
namespace {

constexpr std::uint32_t kFirstProgramCounter = 0x4000'0000;

/// In two's complement.
std::string hexDigits(Int value, unsigned bits) {
  return fmt::format("{:0{}x}", static_cast<UInt>(value) & ((UInt{1} << bits) - 1), bits / 4);
}

unsigned siteBitsOf(const Rom& rom) {
  return std::max<unsigned>(std::bit_width(std::max<std::size_t>(rom.sites.size(), 1) - 1), 1);
}

std::string instrumentationRom(const Rom& rom) {
  std::string text = "// pc _ kind _ number\n";
  for (std::uint32_t i = 0; i < rom.sites.size(); ++i)
    text += fmt::format("{:08x}_{:x}_{:05x}\n", programCounterOf(i),
                        static_cast<unsigned>(rom.sites[i].kind), rom.sites[i].number);
  for (std::size_t i = rom.sites.size(); i < std::size_t{1} << siteBitsOf(rom); ++i)
    text += "00000000_0_00000\n";
  return text;
}

std::string entryText(const RomEntry& entry, std::uint32_t pc, RomShape shape) {
  std::string text = fmt::format(
      "{:08x}_{:05x}_{:x}_{:x}_{:02x}_{:02x}_{}_{}_{}", pc, entry.invariant, entry.isLast ? 1 : 0,
      static_cast<unsigned>(entry.operation), entry.target, entry.bits,
      hexDigits(entry.mask, kRomPredicates), hexDigits(entry.word, kRomPredicates),
      hexDigits(entry.constant, shape.width + kRomCoefficientBits));
  for (unsigned i = shape.inputs; i-- > 0;) {
    const auto found = entry.coefficients.find(i);
    text +=
        '_' + hexDigits(found == entry.coefficients.end() ? 0 : found->second, kRomCoefficientBits);
  }
  return text + '\n';
}

std::string invariantRom(const Rom& rom) {
  std::string text = "// pc _ invariant _ last _ operation _ target _ bits _ mask _ word _ constant"
                     " _ coefficients, of the last input first\n";
  for (const RomEntry& entry : rom.entries)
    text += entryText(entry, programCounterOf(entry.endSite), rom.shape);
  // An entry of another program counter ends a point's entries, so the last point needs one too.
  return text + entryText({}, 0, rom.shape);
}

std::string placeOf(const model::Point& point, std::uint32_t line) {
  return harmless(spec::titleOf(spec::subjectOf(point))) + '\t' +
         (point.file.empty() ? "" : harmless(displayPath(point.file)) + ':' + std::to_string(line));
}

std::string siteTable(const Rom& rom) {
  static constexpr std::array kKinds{"", "unsigned", "signed", "predicate", "end"};
  std::string text = "pc\tkind\tnumber\tpoint\tplace\tmeaning\n";
  for (std::uint32_t i = 0; i < rom.sites.size(); ++i) {
    const RomSite& site = rom.sites[i];
    text += fmt::format("{:08x}\t{}\t{}\t{}\t{}\n", programCounterOf(i),
                        kKinds[static_cast<std::size_t>(site.kind)], site.number,
                        placeOf(*site.point, site.line), harmless(site.meaning));
  }
  return text;
}

std::string lineText(const RomLine& line) {
  const check::Obligation& obligation = line.obligation;
  const spec::Subject& subject = obligation.entry->subject;
  std::string claim = spec::claimText(*obligation.line);
  if (subject.kind == model::Contract::Kind::Type && line.point)
    claim +=
        fmt::format(" ({}, on {})", spec::titleOf(subject), obligation.onEntry ? "entry" : "exit");
  return fmt::format("{}\t{}\t{}", obligation.id(),
                     line.point ? placeOf(*line.point, line.point->line)
                                : harmless(spec::titleOf(subject)) + '\t' + harmless(subject.file),
                     harmless(claim));
}

} // namespace

std::uint32_t programCounterOf(std::uint32_t site) { return kFirstProgramCounter + (4 * site); }

std::map<std::string, std::string> romFiles(const Rom& rom) {
  std::string invariants = "invariant\tid\tpoint\tplace\tline\n";
  for (std::size_t i = 0; i < rom.invariants.size(); ++i)
    invariants += fmt::format("{}\t{}\n", i, lineText(rom.invariants[i]));
  std::string misfits = "id\tpoint\tplace\tline\treason\n";
  for (const RomLine& line : rom.misfits)
    misfits += fmt::format("{}\t{}\n", lineText(line), harmless(line.misfit));
  return {{"instrumentation.hex", instrumentationRom(rom)},
          {"invariants.hex", invariantRom(rom)},
          {"parameters.txt",
           fmt::format("INPUTS {}\nWIDTH {}\nPREDICATES {}\nSITE_BITS {}\nENTRIES {}\n",
                       rom.shape.inputs, rom.shape.width, kRomPredicates, siteBitsOf(rom),
                       rom.entries.size() + 1)},
          {"sites.tsv", siteTable(rom)},
          {"invariants.tsv", invariants},
          {"left_out.tsv", misfits}};
}

} // namespace tacit::exporting
