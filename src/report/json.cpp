#include "report/json.h"

#include "base/files.h"
#include "base/text.h"
#include "model/syntax.h"
#include "report/changes.h"
#include "report/contracts.h"
#include "report/explanations.h"
#include "report/rules_json.h"

#include <cmath>

namespace tacit::report {
namespace {

std::string validText(std::string_view text) {
  std::string spelled;
  while (!text.empty()) {
    const CodePoint first = firstCodePoint(text);
    const std::string_view bytes = text.substr(0, first.bytes);
    spelled += first.valid ? std::string(bytes) : harmless(bytes);
    text.remove_prefix(first.bytes);
  }
  return spelled;
}

std::string_view suppressionName(model::Suppression suppression) {
  switch (suppression) {
  case model::Suppression::TooFewSamples: return "too few samples";
  case model::Suppression::Implied: return "implied";
  case model::Suppression::Idle: return "idle";
  default: return "unwieldy";
  }
}

Json identityOf(const model::Contract& contract) {
  return {{"kind", model::kindName(contract.kind)},
          {"name", contract.name},
          {"signature", contract.signature},
          {"ordinal", contract.ordinal},
          {"file", displayPath(contract.file)},
          {"line", contract.line},
          {"samples", contract.samples}};
}

Json invariantAsJson(const model::Contract& contract, const model::Invariant& invariant,
                     const profile::Proofs::Assumptions* proof) {
  Json object = {{"id", model::invariantId(contract, invariant)},
                 {"role", model::roleName(invariant.role)},
                 {"when", jsonOf(invariant.when)},
                 {"holds", model::print(invariant.holds)},
                 {"samples", invariant.samples},
                 {"status", proof != nullptr ? "proved" : "likely"}};
  if (proof != nullptr) object["assumes"] = *proof;
  if (invariant.suppression != model::Suppression::None) {
    object["suppressed"] = suppressionName(invariant.suppression);
    object["reason"] = invariant.reason;
  }
  return object;
}

Json pointAsJson(const model::Contract& contract, const profile::Proofs& proofs) {
  Json object = identityOf(contract);
  object["unfinished"] = contract.unfinished;
  object["paths"] = {{"seen", contract.pathsSeen}, {"possible", nullptr}};
  if (contract.pathsPossible != 0 && contract.pathsPossible != UINT64_MAX)
    object["paths"]["possible"] = contract.pathsPossible;
  object["internals"] = contract.internals;
  object["invariants"] = Json::array();
  for (const model::Invariant& invariant : contract.invariants)
    object["invariants"].push_back(
        invariantAsJson(contract, invariant, proofs.of(contract, invariant)));
  object["coverage"] = Json::array();
  for (const model::OutputCoverage& each : contract.coverage)
    object["coverage"].push_back(
        {{"output", model::print(each.output)}, {"covered", each.covered}, {"paths", each.paths}});
  object["notes"] = contract.notes;
  return object;
}

Json valuesAsJson(const diff::Values& values) {
  Json object = Json::object();
  for (const auto& [variable, value] : values) {
    Json& field = object[model::print(variable)];
    const bool isInteger = value.is(model::Op::Integer);
    if (isInteger && value.value() >= 0 && value.value() <= UINT64_MAX)
      field = static_cast<std::uint64_t>(value.value());
    else if (isInteger && value.value() < 0 && value.value() >= INT64_MIN)
      field = static_cast<std::int64_t>(value.value());
    else if (value.is(model::Op::Float) && std::isfinite(value.real()))
      field = value.real();
    else
      field = model::print(value);
  }
  return object;
}

Json differencesAsJson(const std::vector<diff::Difference>& differences) {
  Json list = Json::array();
  for (const auto& [line, certain, example] : differences)
    list.push_back({{"role", model::roleName(line.role)},
                    {"when", jsonOf(line.when)},
                    {"holds", model::print(line.holds)},
                    {"certain", certain},
                    {"example", example ? Json{{"inputs", valuesAsJson(example->inputs)},
                                               {"outputs", valuesAsJson(example->outputs)}}
                                        : Json()}});
  return list;
}

} // namespace

Json withStrayBytesSpelled(Json document) {
  if (document.is_string()) return validText(document.get_ref<const std::string&>());
  if (document.is_structured())
    for (Json& each : document) each = withStrayBytesSpelled(std::move(each));
  return document;
}

std::string jsonDocument(const Json& fields) {
  Json document = {{"format", 1}};
  document.update(fields);
  return withStrayBytesSpelled(std::move(document))
             .dump(2, ' ', false, Json::error_handler_t::replace) +
         '\n';
}

Json jsonOf(const std::optional<model::Expr>& expr) {
  return expr ? Json(model::print(*expr)) : Json();
}

std::string contractsAsJson(const Findings& findings) {
  Json points = Json::array();
  for (const model::Contract& contract : findings.contracts)
    points.push_back(pointAsJson(contract, findings.proofs));
  Json skipped = Json::array();
  for (const model::Skipped& each : findings.skipped)
    skipped.push_back({{"name", each.name},
                       {"file", displayPath(each.file)},
                       {"line", each.line},
                       {"reason", each.reason}});
  return jsonDocument({{"points", points}, {"skipped", skipped}, {"notes", findings.notes}});
}

std::string explanationsAsJson(const model::Claim& claim,
                               std::span<const PointExplanations> points) {
  Json answers = Json::array();
  for (const auto& [contract, explanations] : points) {
    for (const infer::Explanation& each : explanations) {
      const VerdictWords words = wordsFor(each.verdict);
      Json answer = identityOf(*contract);
      answer["role"] = model::roleName(each.role);
      answer["held"] = words.held ? Json(*words.held) : Json();
      answer["verdict"] = words.name;
      answer["detail"] = each.detail;
      answers.push_back(answer);
    }
  }
  return jsonDocument(
      {{"when", jsonOf(claim.when)}, {"holds", model::print(claim.holds)}, {"answers", answers}});
}

std::string changesAsJson(const diff::Comparison& comparison) {
  Json changes = Json::array();
  for (const auto& [verdict, subject, lost, gained] : comparison.changes)
    changes.push_back({{"change", verdictName(verdict)},
                       {"kind", model::kindName(subject.kind)},
                       {"name", subject.name},
                       {"signature", subject.signature},
                       {"ordinal", subject.ordinal},
                       {"file", subject.file},
                       {"lost", differencesAsJson(lost)},
                       {"gained", differencesAsJson(gained)}});
  for (const diff::RuleChange& change : comparison.rules.changes) changes.push_back(jsonOf(change));
  return jsonDocument(
      {{"changes", changes}, {"unchanged", comparison.unchanged + comparison.rules.unchanged}});
}

} // namespace tacit::report
