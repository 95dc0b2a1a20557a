#include "base/files.h"
#include "base/text.h"
#include "model/claim.h"
#include "model/syntax.h"
#include "report/contracts.h"

#include <algorithm>
#include <map>
#include <set>

namespace tacit::report {
namespace {

using model::Contract;
using model::Invariant;
using Invariants = std::vector<const Invariant*>;
using Proved = std::set<const Invariant*>;

constexpr std::size_t kLongestSharedClaim = 26;
constexpr std::size_t kLongestSharedLine = 60;
constexpr std::size_t kMostSkippedInDigest = 5;
constexpr std::size_t kMostOutputsNamedInDigest = 2;
/// Beyond this, the paths that a body allows say nothing of how well it was tested.
constexpr std::uint64_t kMostPathsWorthCounting = 9999;

std::string_view sampleNoun(const Contract& contract) {
  if (contract.kind == Contract::Kind::Type) return "sample";
  return contract.kind == Contract::Kind::Loop ? "iteration" : "call";
}

std::string placeOf(const std::string& file, std::uint32_t line) {
  if (file.empty()) return {};
  return displayPath(file) + (line != 0 ? ':' + std::to_string(line) : "") + "  ";
}

std::string titleOf(const Contract& contract) {
  if (contract.kind == Contract::Kind::Type) return "type " + contract.name;
  if (contract.kind == Contract::Kind::Loop)
    return "loop " + std::to_string(contract.ordinal) + " of " + contract.name;
  return contract.signature.empty() ? contract.name : contract.signature;
}

std::string tallyOf(const Contract& contract) {
  std::string tally = counted(contract.samples, sampleNoun(contract));
  if (contract.unfinished != 0) tally += " (" + withCommas(contract.unfinished) + " unfinished)";
  if (contract.pathsPossible > 1 && contract.pathsPossible <= kMostPathsWorthCounting &&
      contract.pathsSeen <= contract.pathsPossible)
    return tally + ", " + withCommas(contract.pathsSeen) + " of " +
           counted(contract.pathsPossible, "path");
  return contract.pathsSeen > 1 ? tally + ", " + counted(contract.pathsSeen, "path") : tally;
}

/// "a, b and c".
std::string listed(std::span<const std::string> items) {
  if (items.size() < 2) return joined(items, "");
  return joined(items.first(items.size() - 1), ", ") + " and " + items.back();
}

std::string claimText(const Invariant& invariant) {
  const std::optional<model::Expr> kept = model::unchangedValue(invariant.holds);
  // At a loop's head, `old` is the function's entry, which "unchanged" would not tell.
  return kept && invariant.role != model::Role::Invariant ? model::print(*kept) + " unchanged"
                                                          : model::print(invariant.holds);
}

/// Short claims share a line, and what is unchanged comes last.
std::vector<std::string> packed(const Invariants& invariants) {
  std::vector<std::string> claims;
  std::vector<std::string> unchanged;
  for (const Invariant* invariant : invariants) {
    std::string text = claimText(*invariant);
    (text.ends_with(" unchanged") ? unchanged : claims).push_back(std::move(text));
  }
  const bool fewUnchanged = unchanged.size() < 3;
  if (fewUnchanged) claims.insert(claims.end(), unchanged.begin(), unchanged.end());

  std::vector<std::string> lines;
  bool open = false;
  for (const std::string& claim : claims) {
    const bool isShort =
        claim.size() <= kLongestSharedClaim && claim.find(", ") == std::string::npos;
    if (open && isShort && lines.back().size() + claim.size() + 2 <= kLongestSharedLine)
      lines.back() += ", " + claim;
    else
      lines.push_back(claim);
    open = isShort;
  }
  if (!fewUnchanged) {
    for (std::string& text : unchanged) text.resize(text.rfind(' '));
    lines.push_back(listed(unchanged) + " unchanged");
  }
  return lines;
}

void addSuppressed(Page& page, unsigned indent, const Invariant& invariant) {
  const Span lead = label(indent, model::roleName(invariant.role), Ink::Faint);
  const std::string claim = claimText(invariant);
  const std::string reason = "// " + (invariant.reason.empty() ? "left out" : invariant.reason);
  if (reason.size() <= kLongestSharedLine) {
    page.addCode(lead, {claim, Ink::Faint}, reason);
    return;
  }
  page.addCode(lead, {claim, Ink::Faint});
  page.addProse(label(indent + 2, ""), {reason, Ink::Faint});
}

void addClaims(Page& page, unsigned indent, const Invariants& invariants, const Proved& proved) {
  std::map<model::Role, std::pair<Invariants, Invariants>> byRole;
  for (const Invariant* invariant : invariants) {
    auto& [shown, suppressed] = byRole[invariant->role];
    (invariant->suppression == model::Suppression::None ? shown : suppressed).push_back(invariant);
  }
  for (const auto& [role, both] : byRole) {
    for (const bool isProved : {true, false}) {
      Invariants alike = both.first;
      std::erase_if(alike,
                    [&](const Invariant* each) { return proved.contains(each) != isProved; });
      for (const std::string& line : packed(alike))
        page.addCode(label(indent, model::roleName(role)), {line}, isProved ? "proved" : "");
    }
    for (const Invariant* invariant : both.second) addSuppressed(page, indent, *invariant);
  }
}

/// The unguarded ones first, then each guard's in the order that the guards appear.
std::vector<Invariants> groupedByGuard(const Contract& contract) {
  std::vector<Invariants> groups(1);
  for (const Invariant& invariant : contract.invariants) {
    auto group = groups.begin();
    if (invariant.when)
      group = std::find_if(group + 1, groups.end(),
                           [&](const Invariants& each) { return each[0]->when == invariant.when; });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&invariant);
  }
  return groups;
}

std::string shareOfPaths(std::uint32_t covered, std::uint32_t paths) {
  if (covered == 0) return "on no path";
  if (covered == paths) return "on every path seen";
  return "on " + withCommas(covered) + " of " + counted(paths, "path");
}

void addCoverage(Page& page, const Contract& contract, Detail detail) {
  std::vector<std::pair<std::string, std::vector<std::string>>> shares;
  std::multimap<double, model::OutputCoverage, std::greater<>> bestFirst;
  for (const model::OutputCoverage& each : contract.coverage)
    bestFirst.emplace(static_cast<double>(each.covered) / std::max(each.paths, 1U), each);
  for (const auto& [fraction, each] : bestFirst) {
    const std::string share = shareOfPaths(each.covered, each.paths);
    if (shares.empty() || shares.back().first != share) shares.push_back({share, {}});
    shares.back().second.push_back(model::print(each.output));
  }
  std::vector<std::string> parts;
  parts.reserve(shares.size());
  for (const auto& [share, names] : shares) {
    const bool isLong = detail == Detail::Digest && names.size() > kMostOutputsNamedInDigest;
    parts.push_back((isLong ? counted(names.size(), "output") : listed(names)) + ' ' + share);
  }
  if (!parts.empty())
    page.addProse(label(2, "exact", Ink::Faint), {joined(parts, "; "), Ink::Faint});
}

void addContract(Page& page, const Contract& contract, const profile::Proofs& proofs,
                 Detail detail) {
  Proved proved;
  std::set<std::string> assumptions;
  for (const Invariant& invariant : contract.invariants) {
    const auto* assumed = proofs.of(contract, invariant);
    if (assumed == nullptr) continue;
    proved.insert(&invariant);
    assumptions.insert(assumed->begin(), assumed->end());
  }
  page.addGap();
  addHeading(page, contract);
  const std::vector<Invariants> groups = groupedByGuard(contract);
  addClaims(page, 2, groups[0], proved);
  for (const Invariants& group : std::span(groups).subspan(1)) {
    const std::uint64_t samples = std::ranges::max(group, {}, &Invariant::samples)->samples;
    page.addCode({"  when ", Ink::Keyword}, {model::print(*group[0]->when), Ink::Guard},
                 counted(samples, sampleNoun(contract)));
    addClaims(page, 4, group, proved);
  }
  if (contract.invariants.empty()) page.addProse({"  "}, {"nothing to say", Ink::Faint});
  for (const auto& [name, meaning] : contract.internals)
    page.addProse(label(2, "where"), {std::string(name).append(" is ").append(meaning)});
  for (const std::string& each : assumptions)
    page.addProse(label(2, "assuming", Ink::Faint), {each, Ink::Faint});
  addCoverage(page, contract, detail);
  for (const std::string& note : contract.notes)
    page.addProse(label(2, "note", Ink::Guard), {note});
}

void addSkipped(Page& page, std::span<const model::Skipped> skipped, Detail detail) {
  if (skipped.empty()) return;
  page.addGap();
  page.addProse({}, {"Not recorded, or only in part:", Ink::Bold});
  const std::size_t shown =
      detail == Detail::Digest ? std::min(skipped.size(), kMostSkippedInDigest) : skipped.size();
  for (const model::Skipped& each : skipped.first(shown))
    page.addProse({"  " + placeOf(each.file, each.line), Ink::Faint},
                  {each.name + ": " + each.reason});
  if (shown < skipped.size())
    page.addProse({"  "}, {"and " + withCommas(skipped.size() - shown) + " more (see --all)"});
}

void addClosingCount(Page& page, const std::vector<Contract>& contracts) {
  std::map<Contract::Kind, std::uint64_t> silent;
  std::uint64_t noted = 0;
  for (const Contract& contract : contracts) {
    if (!contract.invariants.empty()) continue;
    ++silent[contract.kind];
    if (!contract.notes.empty()) ++noted;
  }
  if (silent.empty()) return;
  std::vector<std::string> counts;
  counts.reserve(silent.size());
  for (const auto& [kind, count] : silent) counts.push_back(counted(count, model::kindName(kind)));
  const std::string notes = noted == 0 ? "" : ", " + withCommas(noted) + " of them with notes";
  page.addGap();
  page.addProse({},
                {"Nothing to say of " + listed(counts) + notes + "; --all shows what was left out.",
                 Ink::Faint});
}

} // namespace

void addHeading(Page& page, const Contract& contract) {
  page.addCode({placeOf(contract.file, contract.line), Ink::Faint}, {titleOf(contract), Ink::Bold},
               tallyOf(contract));
}

std::string contractsAsText(const Findings& findings, Detail detail, Style style) {
  Page page(style);
  for (const Contract& contract : findings.contracts)
    if (detail == Detail::Complete || !contract.invariants.empty())
      addContract(page, contract, findings.proofs, detail);
  addSkipped(page, findings.skipped, detail);
  if (detail == Detail::Digest) addClosingCount(page, findings.contracts);
  if (!findings.notes.empty()) page.addGap();
  for (const std::string& note : findings.notes) page.addProse({"Note: ", Ink::Guard}, {note});
  return page.text();
}

} // namespace tacit::report
