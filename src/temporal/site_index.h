// The sites of a run's programs, and the kinds of event that they give.
#pragma once

#include "model/event_sites.h"
#include "model/events.h"

#include <functional>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace tacit::temporal {

/// Says whether to keep the events of a function, given the kind's name and its site.
using EventFilter = std::function<bool(const std::string& name, const model::EventSite& site)>;

/// Keeps those whose function's name, or file's path from any folder on, matches some glob of
/// `only`, if there is one, and none of `skip`.
EventFilter eventsMatching(std::vector<std::string> only, std::vector<std::string> skip);

class SiteIndex final : public model::EventLegend {
public:
  /// The kinds that the calls of one function give.
  enum class Aspect : std::uint8_t {
    Call,   ///< `f`: its entry, or on an object, that it was the first handle or the only one.
    Return, ///< `f:return`: its exit, or on an object, that it was returned.
    SecondHandle, ///< `f:name`, on the object passed for that parameter.
  };
  using Kind = std::optional<model::KindId>;

  struct Site : model::EventSite {
    /// What `placeOf` takes.
    std::uint32_t id = 0;
    /// The entry of the function that has it.
    Site* entry = nullptr;
    /// By aspect, once it has been asked for.
    std::array<std::optional<Kind>, 3> kinds{};
    /// The callee that it was last seen to call, whose kind knows of it.
    const Site* noted = nullptr;
  };

  /// What one program has loaded.
  class Image {
  public:
    /// Null if no table has the address.
    Site* siteAt(std::uint64_t address);
    /// Whether the callee of a library site has events of its own.
    bool defines(const Site& callee);

  private:
    friend SiteIndex;
    std::map<std::uint64_t, std::span<Site>> tables_;
    std::pair<std::uint64_t, std::span<Site>> latest_;
    std::unordered_set<std::string_view> functions_;
    std::unordered_map<const Site*, bool> defined_;
  };

  explicit SiteIndex(EventFilter filter) : filter_(std::move(filter)) {}

  /// Throws `Error` if the table is malformed.
  void addTable(Image& image, std::uint64_t address, const std::string& bytes);

  /// Empty if it is filtered out, or there are too many. `site` is an entry or a library call.
  Kind kindOf(Site& site, Aspect aspect) {
    std::optional<Kind>& known = site.kinds[static_cast<std::size_t>(aspect)];
    if (!known) known = addKind(site, aspect);
    return *known;
  }
  void mark(Kind kind, model::EventKind::Trait trait) {
    if (kind) kinds[*kind].traits |= trait;
  }
  /// Notes for the call graph that `call` led to `callee`, an entry or the library call itself.
  void noteCall(Site& call, Site& callee);
  bool hasOverflowed() const { return hasOverflowed_; }

  model::EventPlace placeOf(std::uint64_t detail) const override;
  std::string labelOf(model::Scope scope, std::uint64_t detail) const override;

private:
  Kind addKind(const Site& site, Aspect aspect);

  EventFilter filter_;
  /// By their bytes, since a run may start one program many times.
  std::unordered_map<std::string, std::vector<Site>> tables_;
  std::vector<const Site*> sites_;
  std::unordered_map<std::string, model::KindId> ids_;
  bool hasOverflowed_ = false;
};

} // namespace tacit::temporal
