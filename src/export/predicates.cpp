#include "export/predicates.h"

namespace tacit::exporting {
namespace {

using End = model::Block::End;

/// An imported predicate is a switch whose ways all lead to the next: not reached, false, true.
bool isImportedPredicate(const model::Point& point, const model::Block& block) {
  return point.imported && block.end == End::Switch && block.successors.size() == 3 &&
         block.statements.size() == 1 && block.successors.front() == block.successors.back();
}

std::string importedNumber(const model::Point& point, const model::Block& block) {
  const std::string& name = point.columns[columnOf(block.statements.front())].meaning.text();
  const bool numbered = name.size() > 1 && name.starts_with('p') &&
                        name.find_first_not_of("0123456789", 1) == std::string::npos;
  return numbered ? name.substr(1) : name;
}

/// The letters of the predicates at the block's end.
std::string lettersOfEnd(const model::Point& point, const model::Block& block,
                         std::uint32_t taken) {
  if (isImportedPredicate(point, block)) return {"X01"[taken]};
  if (block.end == End::Branch) return taken == 1 ? "1" : "0";
  std::string letters(block.cases.size(), '0');
  if (taken >= 1 && taken <= letters.size()) letters[taken - 1] = '1';
  return letters;
}

} // namespace

Predicates::Predicates(const model::Point& point) : point_(point) {
  for (const model::Block& block : point.blocks) {
    firsts_.push_back(numbers_.size());
    if (isImportedPredicate(point, block)) {
      numbers_.push_back(importedNumber(point, block));
      continue;
    }
    std::size_t count = lettersOfEnd(point, block, 0).size();
    for (const model::Statement& statement : block.statements) {
      if (std::holds_alternative<model::Select>(statement)) ++count;
    }
    for (; count > 0; --count) numbers_.push_back(std::to_string(numbers_.size()));
  }
}

std::string Predicates::wordOf(const model::Path& path, std::span<const model::Word> key) const {
  std::string word(numbers_.size(), 'X');
  for (const model::Path::Step& step : path.steps) {
    const model::Block& block = point_.blocks[step.block];
    std::string letters;
    for (const model::Statement& statement : std::span(block.statements).first(step.statements)) {
      if (const auto* select = std::get_if<model::Select>(&statement)) {
        letters += model::keyBit(key, select->bit) ? '1' : '0';
      }
    }
    if (step.taken != model::kNone) letters += lettersOfEnd(point_, block, step.taken);
    word.replace(firsts_[step.block], letters.size(), letters);
  }
  return word;
}

} // namespace tacit::exporting
