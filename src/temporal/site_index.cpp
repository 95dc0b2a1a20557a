#include "temporal/site_index.h"

#include "base/hash.h"
#include "temporal/harness.h"
#include "wire/events.h"

#include <algorithm>
#include <fmt/core.h>
#include <fnmatch.h>
#include <utility>

namespace tacit::temporal {
namespace {

using Role = model::EventSite::Role;

bool matchesSite(const std::string& glob, const model::EventSite& site) {
  return fnmatch(glob.c_str(), site.name.c_str(), 0) == 0 ||
         (site.role == Role::Entry && glob.find_first_of("./") != std::string::npos &&
          (fnmatch(glob.c_str(), site.file.c_str(), 0) == 0 ||
           fnmatch(("*/" + glob).c_str(), site.file.c_str(), 0) == 0));
}

} // namespace

EventFilter eventsMatching(std::vector<std::string> only, std::vector<std::string> skip) {
  return [only = std::move(only), skip = std::move(skip)](const std::string& /*name*/,
                                                          const model::EventSite& site) {
    const auto matches = [&](const std::string& glob) { return matchesSite(glob, site); };
    return !site.name.starts_with(kHarnessPrefix) &&
           (only.empty() || std::ranges::any_of(only, matches)) &&
           std::ranges::none_of(skip, matches);
  };
}

SiteIndex::Site* SiteIndex::Image::siteAt(std::uint64_t address) {
  if (address - latest_.first >= latest_.second.size()) {
    const auto after = tables_.upper_bound(address);
    if (after == tables_.begin()) return nullptr;
    latest_ = *std::prev(after);
  }
  const std::uint64_t index = address - latest_.first;
  return index < latest_.second.size() ? &latest_.second[index] : nullptr;
}

bool SiteIndex::Image::defines(const Site& callee) {
  const auto [known, isNew] = defined_.try_emplace(&callee);
  // A constructor or destructor has several symbols.
  if (isNew)
    known->second = functions_.contains(callee.symbol) ||
                    (callee.symbol.starts_with("_ZN") && functions_.contains(callee.name));
  return known->second;
}

void SiteIndex::addTable(Image& image, std::uint64_t address, const std::string& bytes) {
  std::vector<Site>& table = tables_[bytes];
  if (table.empty()) {
    for (model::EventSite& site : model::decodeEventSites(bytes))
      table.push_back({std::move(site)});
    Site* entry = nullptr;
    for (Site& site : table) {
      if (site.role == Role::Entry) entry = &site;
      site.entry = entry;
      site.id = static_cast<std::uint32_t>(sites_.size());
      sites_.push_back(&site);
    }
  }
  // A library that was unloaded may have had its table here.
  image.tables_.erase(image.tables_.lower_bound(address),
                      image.tables_.lower_bound(address + bytes.size()));
  image.latest_ = *image.tables_.emplace(address, table).first;
  image.defined_.clear();
  for (const Site& site : table)
    if (site.role == Role::Entry && !site.has(Site::Private))
      image.functions_.insert({site.symbol, site.name});
}

SiteIndex::Kind SiteIndex::addKind(const Site& site, Aspect aspect) {
  std::string name = site.name;
  if (aspect == Aspect::Return) name += ":return";
  if (aspect == Aspect::SecondHandle) name += ':' + site.handles.back();
  if (!filter_(name, site)) return std::nullopt;
  if (const auto known = ids_.find(name); known != ids_.end()) return known->second;
  hasOverflowed_ |= kinds.size() == model::kMaxEventKinds;
  if (hasOverflowed_) return std::nullopt;
  kinds.push_back({.name = name,
                   .function = site.name,
                   .traits = (aspect == Aspect::Return ? model::EventKind::Exit : 0U) |
                             (site.has(Site::Private) ? model::EventKind::Private : 0U)});
  return ids_[name] = static_cast<model::KindId>(kinds.size() - 1);
}

void SiteIndex::noteCall(Site& call, Site& callee) {
  if (std::exchange(call.noted, &callee) == &callee) return;
  const Kind kind = kindOf(callee, Aspect::Call);
  if (!kind) return;
  const Site& caller = *call.entry;
  kinds[*kind].callers.insert(caller.name);
  // A call through a pointer, or from a library, may lead elsewhere the next time.
  const std::uint64_t stretch =
      call.role == Role::Entry || call.name.empty() ? stableHash(callee.name) : call.stretch;
  kinds[*kind].stretches.insert(mixHash(mixHash(stableHash(caller.symbol), caller.line), stretch));
}

model::EventPlace SiteIndex::placeOf(std::uint64_t detail) const {
  const Site& site = *sites_[detail];
  return {site.file, site.line, site.entry->name};
}

std::string SiteIndex::labelOf(model::Scope scope, std::uint64_t detail) const {
  if (scope != model::Scope::Object) return std::to_string(detail);
  const auto number = static_cast<std::uint32_t>(detail);
  if (detail - number == wire::kDescriptorTag) return fmt::format("fd {}", number);
  if (detail - number == wire::kNumberTag) return fmt::format("#{}", number);
  return fmt::format("{:#x}", detail);
}

} // namespace tacit::temporal
