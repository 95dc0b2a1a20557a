#include "report/checkup.h"

#include "report/json.h"

namespace tacit::report {
namespace {

Span stateWord(Diagnosis::State state) {
  switch (state) {
  case Diagnosis::State::Good: return {"ok", Ink::Good};
  case Diagnosis::State::Lacking: return {"warning", Ink::Guard};
  default: return {"problem", Ink::Bad};
  }
}

} // namespace

std::string checkupAsText(std::span<const Diagnosis> diagnoses, Style style) {
  Page page(style);
  for (const Diagnosis& each : diagnoses) {
    const Span word = stateWord(each.state);
    page.addProse(label(0, word.text, word.ink), {each.subject + ": " + each.finding});
    if (!each.remedy.empty())
      page.addProse(label(0, ""), {"To fix it, " + each.remedy + '.', Ink::Bold});
  }
  return page.text();
}

std::string checkupAsJson(std::span<const Diagnosis> diagnoses) {
  Json checks = Json::array();
  for (const Diagnosis& each : diagnoses)
    checks.push_back({{"subject", each.subject},
                      {"state", stateWord(each.state).text},
                      {"finding", each.finding},
                      {"remedy", orNull(each.remedy)}});
  return jsonDocument({{"checks", checks}});
}

} // namespace tacit::report
