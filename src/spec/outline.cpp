#include "spec/outline.h"

#include "base/text.h"
#include "model/conduct.h"

#include <algorithm>
#include <charconv>

namespace tacit::spec {
namespace {

/// Whether `present` is `saved` with some calls deleted, and nothing in their place.
bool hasOnlyLostCalls(const Outline& saved, const Outline& present) {
  return present.calls < saved.calls && present.tests <= saved.tests &&
         present.assignments <= saved.assignments &&
         std::ranges::includes(saved.effects, present.effects);
}

/// A word that starts with `mark`, without it.
std::string markedWord(Cursor& in, char mark) {
  if (!in.peek().starts_with(mark) || in.peek().size() == 1)
    in.fail("expected an outline as 'tacit save' writes it; delete the line, or save again");
  return in.identifier("an outline").substr(1);
}

std::uint32_t markedCount(Cursor& in, char mark) {
  const Cursor start = in;
  const std::string digits = markedWord(in, mark);
  std::uint32_t count = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (error != std::errc() || *end != '\0') start.fail("expected a count after the letter");
  return count;
}

} // namespace

Outline outlineOf(const model::Point& point) {
  Outline outline;
  // A step is placed by the most tests that can precede it, which `!`, `&&` and `||` do not change.
  std::vector<std::uint32_t> depths(point.blocks.size());
  std::vector<std::string> steps;
  for (std::size_t id = 0; id < point.blocks.size(); ++id) {
    const model::Block& block = point.blocks[id];
    for (const model::Statement& statement : block.statements) {
      if (std::holds_alternative<model::Assign>(statement) ||
          std::holds_alternative<model::Store>(statement))
        ++outline.assignments;
      const auto* call = std::get_if<model::Opaque>(&statement);
      if (const model::Expr* code = call == nullptr ? nullptr : model::codeOfLoop(*call))
        steps.push_back(code->text() + ' ' + std::to_string(depths[id]));
      if (call == nullptr || call->callee.empty()) continue;
      ++outline.calls;
      if (hasEffect(*call)) outline.effects.insert(call->callee);
      steps.push_back(call->callee + ' ' + std::to_string(call->inputs.size()) + ' ' +
                      std::to_string(depths[id]));
    }
    const std::uint32_t tests = block.successors.size() > 1 ? 1 : 0;
    outline.tests += tests;
    for (const model::BlockId next : block.successors)
      depths[next] = std::max(depths[next], depths[id] + tests);
  }
  std::ranges::sort(steps);
  outline.checksum = shortChecksum(joined(steps, ",") + std::to_string(outline.tests));
  return outline;
}

std::string outlineText(const Outline& outline) {
  std::vector<std::string> effects;
  effects.reserve(outline.effects.size());
  for (const std::string& callee : outline.effects) effects.push_back(writtenText(callee, ","));
  return 's' + outline.checksum + " t" + std::to_string(outline.tests) + " a" +
         std::to_string(outline.assignments) + " c" + std::to_string(outline.calls) +
         (effects.empty() ? "" : ": " + joined(effects, ", "));
}

Outline readOutline(Cursor& in) {
  Outline outline{.checksum = markedWord(in, 's'),
                  .tests = markedCount(in, 't'),
                  .assignments = markedCount(in, 'a'),
                  .calls = markedCount(in, 'c')};
  if (!in.take(":")) return outline;
  do outline.effects.insert(in.text("a function's name", ","));
  while (in.take(","));
  return outline;
}

bool stillBinds(const Line& detail, const Outline& saved, const Outline& present) {
  if (saved.empty() || saved.checksum == present.checksum) return true;
  const auto act = model::actOf(detail.holds);
  return act && saved.effects.contains(act->step) && hasOnlyLostCalls(saved, present);
}

} // namespace tacit::spec
