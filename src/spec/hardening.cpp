#include "spec/hardening.h"

#include "base/hash.h"
#include "base/text.h"
#include "spec/match.h"

namespace tacit::spec {

Steady readSteady(Cursor& in) {
  Steady steady{.function = in.text("a function's name", ": ")};
  in.expect(":");
  do steady.names.push_back(in.text("a variable's name, or *", ","));
  while (in.take(","));
  return steady;
}

std::string steadyText(const Steady& steady) {
  std::vector<std::string> names;
  names.reserve(steady.names.size());
  for (const std::string& name : steady.names) names.push_back(writtenText(name, ","));
  return "steady " + writtenText(steady.function, ": ") + ": " + joined(names, ", ");
}

std::set<std::string> functionsOf(const Spec& spec) {
  std::set<std::string> names;
  for (const Entry& entry : spec.entries)
    if (entry.subject.kind != model::Contract::Kind::Type)
      names.insert(currentName(spec, entry.subject.name));
  return names;
}

std::string steadyId(std::string_view function, std::string_view name) {
  // Longer than the id of a claim, so the two never meet.
  constexpr std::size_t kDigits = 12;
  std::string id;
  for (auto rest = mixHash(stableHash(function), stableHash(name)); id.size() < kDigits; rest /= 16)
    id += "0123456789abcdef"[rest % 16];
  return id;
}

} // namespace tacit::spec
