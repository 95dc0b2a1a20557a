// Reads the program's memory through pointers that may lead anywhere.
#include "runtime/guarded_read.h"
#include "runtime/signals.h"

#include <span>

namespace tacit::runtime {
namespace {

bool tryReadFields(Word* out, std::uintptr_t root, std::span<const wire::Field> fields) {
  const FaultWindow window;
  for (const wire::Field field : fields)
    if (!tryRead(root + field.offset, field, *out++)) return false;
  return true;
}

} // namespace
} // namespace tacit::runtime

using namespace tacit::runtime;

std::uint64_t __tacit_snapshot(Word* out, const void* root, const tacit::wire::Field* fields,
                               std::uint32_t count, const Word* frame) {
  const auto address = reinterpret_cast<std::uintptr_t>(root);
  if (!isGone(address, frame) && tryReadFields(out, address, {fields, count})) [[likely]]
    return 0;
  for (Word& word : std::span(out, count)) word = 0;
  return 1;
}

void __tacit_reread(const Word* frame, Word* row, const tacit::wire::Patch* patches,
                    std::uint32_t count) {
  // Other threads write to the frame of a call that is not recorded, and so to its patches.
  if (frameOf(frame)->words == 0) return;
  const bool anyFreed = anyFreedSince(*frameOf(frame));
  const FaultWindow window;
  for (const tacit::wire::Patch patch : std::span(patches, count)) {
    Word& column = row[patch.column];
    if (!(anyFreed && freedSince(*frameOf(frame), column)) && tryRead(column, patch, column))
      continue;
    column = 0;
    row[1 + (patch.absentBit / 64)] |= Word{1} << (patch.absentBit % 64);
  }
}
