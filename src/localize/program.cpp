#include "localize/program.h"

#include "base/hash.h"

namespace tacit::localize {
namespace {

std::uint64_t keyOfSite(std::uint64_t seed, const model::Site& site) {
  return mixHash(mixHash(mixHash(seed, static_cast<std::uint8_t>(site.kind)), site.ordinal),
                 site.line);
}

/// The index of the item with that key, which is added if there is none.
template <class Item>
std::uint32_t intern(std::unordered_map<std::uint64_t, std::uint32_t>& index,
                     std::vector<Item>& items, std::uint64_t key, const Item& item) {
  const auto [entry, isNew] = index.try_emplace(key, items.size());
  if (isNew) items.push_back(item);
  return entry->second;
}

} // namespace

std::vector<SiteId> Program::add(const model::SiteTable& table) {
  // Macros can give one function different branches, and then it counts as two.
  std::vector<std::uint64_t> shapes(table.functions.size());
  for (const model::Site& site : table.sites)
    if (!site.hasValue()) shapes[site.function] = keyOfSite(shapes[site.function], site);

  std::vector<std::uint32_t> functionIds;
  for (const model::SiteFunction& function : table.functions) {
    const model::SourceFile& source = table.files[function.file];
    const std::uint32_t file =
        intern(files_, table_.files, stableHash(source.path + '\n' + source.checksum), source);
    const std::uint64_t key =
        mixHash(mixHash(stableHash(function.symbol), file), shapes[functionIds.size()]);
    functionIds.push_back(intern(functions_, table_.functions, key, function));
    table_.functions[functionIds.back()].file = file;
  }

  entries_.resize(table_.functions.size(), model::kNone);
  std::vector<SiteId> ids;
  ids.reserve(table.sites.size());
  for (const model::Site& site : table.sites) {
    const std::uint32_t function = functionIds[site.function];
    const std::uint64_t key = keyOfSite(mixHash(1, std::uint64_t{function} << 8U), site);
    ids.push_back(intern(sites_, table_.sites, key, site));
    table_.sites[ids.back()].function = function;
    if (entries_[function] == model::kNone) entries_[function] = ids.back();
  }
  return ids;
}

} // namespace tacit::localize
