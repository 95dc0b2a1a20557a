// The sites of all the modules that ran, with one id for each place in the source.
#pragma once

#include "model/sites.h"

#include <unordered_map>

namespace tacit::localize {

using model::SiteId;

class Program {
public:
  /// Gives the id of each of the table's sites. Copies of an inline function share ids, and so do
  /// an ordinary and a `--tacit-paths` build of one source.
  std::vector<SiteId> add(const model::SiteTable& table);

  const model::SiteTable& table() const { return table_; }
  std::size_t size() const { return table_.sites.size(); }
  const model::Site& site(SiteId id) const { return table_.sites[id]; }
  const model::SiteFunction& functionOf(SiteId id) const {
    return table_.functions[site(id).function];
  }
  const model::SourceFile& fileOf(const model::SiteFunction& function) const {
    return table_.files[function.file];
  }

  /// The first outcome of the condition or jump that a step is an outcome of.
  SiteId choiceOf(SiteId step) const { return step - std::min(step, site(step).index); }
  /// The entry of the site's function.
  SiteId entryOf(SiteId id) const { return entries_[site(id).function]; }

private:
  model::SiteTable table_;
  /// By function.
  std::vector<SiteId> entries_;
  /// Each by a hash of what tells it apart.
  std::unordered_map<std::uint64_t, std::uint32_t> files_;
  std::unordered_map<std::uint64_t, std::uint32_t> functions_;
  std::unordered_map<std::uint64_t, SiteId> sites_;
};

} // namespace tacit::localize
