#include "cli/order_profile.h"

#include "base/error.h"
#include "profile/profile.h"
#include "profile/shard.h"

#include <utility>

namespace tacit::cli {
namespace {

temporal::Summary orderSummaryOf(profile::Part& part) {
  try {
    return temporal::decodeSummary(std::exchange(part.bytes, {}));
  } catch (const Error& error) {
    profile::throwDamaged(part.source, error.what());
  }
}

} // namespace

profile::Part orderPart(temporal::Summary summary, std::uint64_t build) {
  return {.section = profile::Section::Order, .build = build, .bytes = encode(std::move(summary))};
}

temporal::Summary eventsIn(const std::string& profileFolder) {
  temporal::Summary summary;
  for (profile::Part& part : profile::loadParts(profileFolder, profile::Section::Order))
    merge(summary, orderSummaryOf(part));
  return summary;
}

std::vector<spec::RuleLine> ruleLinesOf(const temporal::Summary& events) {
  std::vector<spec::RuleLine> lines;
  for (temporal::Finding& each :
       rulesOf(events, {.extent = temporal::Query::Extent::Notable}).rules)
    lines.push_back({std::move(each.rule)});
  return lines;
}

std::optional<temporal::Rules> rulesIn(const std::string& profileFolder,
                                       const temporal::Query& query) {
  const temporal::Summary summary = eventsIn(profileFolder);
  if (summary.empty()) return std::nullopt;
  return rulesOf(summary, query);
}

std::string whyNoEvents(const std::string& profileFolder) {
  return "'" + profileFolder +
         "' holds no events; run 'tacit learn --record order' on tests that pass, or 'tacit import "
         "--as events' on a log";
}

} // namespace tacit::cli
