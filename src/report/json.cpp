#include "report/json.h"

#include "base/files.h"
#include "model/syntax.h"
#include "report/contracts.h"
#include "report/explanations.h"

namespace tacit::report {
namespace {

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

Json invariantAsJson(const model::Contract& contract, const model::Invariant& invariant) {
  Json object = {{"id", model::invariantId(contract, invariant)},
                 {"role", model::roleName(invariant.role)},
                 {"when", jsonOf(invariant.when)},
                 {"holds", model::print(invariant.holds)},
                 {"samples", invariant.samples},
                 {"status", "likely"}};
  if (invariant.suppression != model::Suppression::None) {
    object["suppressed"] = suppressionName(invariant.suppression);
    object["reason"] = invariant.reason;
  }
  return object;
}

Json pointAsJson(const model::Contract& contract) {
  Json object = identityOf(contract);
  object["unfinished"] = contract.unfinished;
  object["paths"] = {{"seen", contract.pathsSeen}, {"possible", nullptr}};
  if (contract.pathsPossible != 0 && contract.pathsPossible != UINT64_MAX)
    object["paths"]["possible"] = contract.pathsPossible;
  object["internals"] = contract.internals;
  object["invariants"] = Json::array();
  for (const model::Invariant& invariant : contract.invariants)
    object["invariants"].push_back(invariantAsJson(contract, invariant));
  object["coverage"] = Json::array();
  for (const model::OutputCoverage& each : contract.coverage)
    object["coverage"].push_back(
        {{"output", model::print(each.output)}, {"covered", each.covered}, {"paths", each.paths}});
  object["notes"] = contract.notes;
  return object;
}

} // namespace

std::string jsonDocument(const Json& fields) {
  Json document = {{"format", 1}};
  document.update(fields);
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json jsonOf(const std::optional<model::Expr>& expr) {
  return expr ? Json(model::print(*expr)) : Json();
}

std::string contractsAsJson(const Findings& findings) {
  Json points = Json::array();
  for (const model::Contract& contract : findings.contracts)
    points.push_back(pointAsJson(contract));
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

} // namespace tacit::report
