#include "infer/infer.h"

#include "infer/delegation.h"
#include "infer/point_contract.h"
#include "model/syntax.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <set>

namespace tacit::infer {
namespace {

using model::Contract;

bool isWanted(const Options& options, const Contract& heading) {
  return !options.wanted || options.wanted(heading);
}

std::vector<Contract> inferPoints(std::span<const Builds* const> points,
                                  const std::map<TypeKey, Contract>& types,
                                  const Options& options) {
  std::vector<Contract> contracts(points.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    logic::Solver solver;
    for (std::size_t at = next++; at < points.size(); at = next++)
      contracts[at] = inferPoint(*points[at], types, solver, options.withDetails);
  };
  constexpr std::size_t kPointsWorthAThread = 32;
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 <
         std::min<std::size_t>(options.threads, points.size() / kPointsWorthAThread))
    helpers.push_back(std::async(std::launch::async, work));
  work();
  for (auto& helper : helpers) helper.get();
  return contracts;
}

void dropSuppressed(Contract& contract) {
  std::erase_if(contract.invariants, [](const auto& i) {
    return i.suppression != model::Suppression::None && i.suppression != model::Suppression::Detail;
  });
  std::erase_if(contract.internals, [&](const auto& entry) {
    const model::Expr value = model::parse(entry.first);
    return std::ranges::none_of(contract.invariants, [&](const model::Invariant& invariant) {
      return invariant.holds.contains(value) || (invariant.when && invariant.when->contains(value));
    });
  });
}

} // namespace

std::vector<Contract> inferContracts(const summary::Summaries& summaries, const Options& options) {
  const std::map<std::string, Builds> all = buildsByPoint(summaries);
  // What a function need not repeat depends on its callees, whether or not they were asked for.
  std::set<std::string> callees;
  for (const auto& [identity, builds] : all)
    if (options.wanted && options.wanted(headingOf(builds)))
      callees.merge(calleesOf(*builds.front()->point));
  std::vector<const Builds*> points;
  for (const auto& [identity, builds] : all)
    if (isWanted(options, headingOf(builds)) ||
        callees.contains(calledName(builds.front()->point->name)))
      points.push_back(&builds);

  std::map<TypeKey, Contract> types = inferTypes(summaries);
  std::vector<Contract> contracts = inferPoints(points, types, options);
  suppressDelegated(contracts);
  for (auto& [key, type] : types)
    if (type.samples > 0) contracts.push_back(std::move(type));

  std::erase_if(contracts, [&](const Contract& contract) { return !isWanted(options, contract); });
  if (!options.keepSuppressed) std::ranges::for_each(contracts, dropSuppressed);
  std::ranges::sort(contracts, {}, [](const Contract& c) {
    return std::tie(c.file, c.line, c.name, c.signature, c.ordinal, c.kind);
  });
  return contracts;
}

} // namespace tacit::infer
