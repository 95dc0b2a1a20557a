#include "import/row_writer.h"

#include "import/input_limits.h"
#include "import/text.h"
#include "model/path.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

namespace tacit::import {

std::uint32_t RowWriter::addPoint(const std::string& file, const model::PointPtr& point) {
  const auto id = static_cast<std::uint32_t>(absences_.size());
  absences_.push_back({.point = point, .ever = std::vector<Word>((point->flagBits + 63) / 64)});
  // A trace may declare points at any time, so each is a module of its own.
  sink_.addModule(file, id,
                  std::make_shared<const model::Module>(
                      model::Module{.name = point->signature, .points = {point}}));
  ++report_.points;
  return id;
}

void RowWriter::limitAbsences(std::uint32_t point, Row& row) {
  Absences& absences = absences_[point];
  const auto flags = row.key().first(absences.ever.size());
  pattern_.assign(flags.begin(), flags.end());
  if (const unsigned used = absences.point->flagBits % 64; used != 0) {
    pattern_.back() &= (Word{1} << used) - 1;
  }
  if (pattern_ == absences.latest) return;
  if (!absences.patterns.contains(pattern_)) {
    for (std::size_t i = 0; i < pattern_.size(); ++i) absences.ever[i] |= pattern_[i];
    if (absences.patterns.size() == kMaxAbsencePatterns) {
      widen(absences, row);
      return;
    }
    absences.patterns.insert(pattern_);
  }
  absences.latest = pattern_;
}

void RowWriter::widen(Absences& absences, Row& row) {
  const model::Point& point = *absences.point;
  for (std::uint32_t bit = 0; bit < point.flagBits; ++bit) {
    if (!model::keyBit(absences.ever, bit)) continue;
    row.setKey(bit);
    if (bit < point.fixedColumns) row.set(bit, 0);
  }
  if (std::exchange(absences.warned, true)) return;
  report_.warnings.push_back(fmt::format(
      "{} lacks values in more than {} combinations; samples with further ones are used only for "
      "the variables that always have a value",
      shown(point.name), kMaxAbsencePatterns));
}

void RowWriter::write(std::uint32_t point, Row& row, bool unfinished) {
  constexpr std::size_t kBatchWords = 1U << 13U;
  row.words_[0] = std::bit_cast<Word>(wire::RowHeader{
      .point = point, .words = row.words_.size(), .unfinished = unfinished ? 1U : 0U});
  batch_.insert(batch_.end(), row.words_.begin(), row.words_.end());
  ++report_.samples;
  if (unfinished) ++report_.unfinished;
  if (batch_.size() >= kBatchWords) flush();
}

void RowWriter::flush() {
  if (!batch_.empty()) sink_.addRows(0, batch_);
  batch_.clear();
}

} // namespace tacit::import
