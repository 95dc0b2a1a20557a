#include "report/explanations.h"

#include "model/syntax.h"
#include "report/contracts.h"

namespace tacit::report {

VerdictWords wordsFor(infer::Explanation::Verdict verdict) {
  using enum infer::Explanation::Verdict;
  switch (verdict) {
  case Shown: return {"shown", "held, and is shown", true};
  case Implied: return {"implied", "held, but needs no line", true};
  case Suppressed: return {"suppressed", "held, but is left out", true};
  case TooFewSamples: return {"too few samples", "held, but on too few samples", true};
  case Falsified: return {"falsified", "falsified", false};
  case NotRecorded: return {"not recorded", "not recorded", std::nullopt};
  default: return {"undecided", "undecided", std::nullopt};
  }
}

std::string explanationsAsText(const model::Claim& claim, std::span<const PointExplanations> points,
                               Style style) {
  Page page(style);
  const unsigned indent = claim.when ? 4 : 2;
  for (const auto& [contract, explanations] : points) {
    page.addGap();
    addHeading(page, *contract);
    if (claim.when)
      page.addCode({"  when ", Ink::Keyword}, {model::print(*claim.when), Ink::Guard});
    for (const infer::Explanation& each : explanations) {
      const VerdictWords words = wordsFor(each.verdict);
      const Ink known = words.held == true ? Ink::Good : Ink::Bad;
      page.addCode(label(indent, model::roleName(each.role)), {model::print(claim.holds)});
      page.addProse(
          {std::string(indent + 2, ' ').append(words.sentence) + (each.detail.empty() ? "" : ": "),
           words.held ? known : Ink::Guard},
          {each.detail});
    }
  }
  return page.text();
}

} // namespace tacit::report
