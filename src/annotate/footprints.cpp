#include "annotate/footprints.h"

#include "annotate/intervals.h"

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

constexpr std::size_t kMostAccesses = 256;

bool writesNothing(const std::string& function) {
  static const std::set<std::string> names{
      "abs",     "labs",    "llabs",   "fabs",     "fabsf",         "strlen",
      "strnlen", "strcmp",  "strncmp", "memcmp",   "memchr",        "strchr",
      "strrchr", "strstr",  "isalnum", "isalpha",  "isdigit",       "islower",
      "isupper", "isspace", "isprint", "isxdigit", "__ctype_b_loc", "__builtin_expect",
      "tolower", "toupper"};
  return names.contains(function);
}

bool namesAny(const Expr& expr, const std::set<std::string>& names) {
  return (expr.is(Op::Name) && names.contains(expr.text())) ||
         std::ranges::any_of(expr.operands(),
                             [&](const Expr& part) { return namesAny(part, names); });
}

std::set<Expr> writesOf(const Footprint& footprint) {
  std::set<Expr> places;
  for (const Access& access : footprint.accesses)
    if (access.writes) places.insert(access.place);
  return places;
}

} // namespace

Footprints::Footprints(std::span<const Outline> outlines) : outlines_(outlines) {
  for (const Outline& outline : outlines)
    for (const Function& function : outline.functions)
      byIdentity_.emplace(function.identity, Home{&outline, &function});
}

void Footprints::trust(const Function& function, const Loop& loop, const Expr& invariant) {
  if (!model::isComparison(invariant.op()) || invariant.contains(Op::Call)) return;
  const std::vector<Local>& locals = function.listing->locals;
  Expr slots = invariant;
  for (std::uint32_t slot = locals.size(); slot-- > 0;)
    if (locals[slot].scope.contains(loop.body) && locals[slot].isInRegister &&
        locals[slot].type->is(SourceType::Kind::Integer))
      slots = model::replace(slots, model::name(locals[slot].name), model::slot(slot));
  if (!slots.contains(Op::Name)) invariants_[&function].emplace(loop.whole.begin, slots);
}

const Footprint& Footprints::ofFunction(const Outline& outline, const Function& function) {
  const auto [entry, isNew] = known_.try_emplace(&function);
  Footprint& footprint = entry->second;
  if (!isNew) return footprint;
  open_.push_back(&function);
  // A call of itself first counts as nothing, and must then add no write.
  footprint = walked(outline, function);
  if (std::ranges::count(function.body.calls, function.identity, &Call::callee) != 0 &&
      footprint.obstacle.empty()) {
    const Footprint again = walked(outline, function);
    if (!again.obstacle.empty() || writesOf(again) != writesOf(footprint))
      footprint.obstacle = "its recursion writes to ever new places";
  }
  open_.pop_back();
  return footprint;
}

Footprint Footprints::walked(const Outline& outline, const Function& function) {
  const Listing& listing = *function.listing;
  std::vector<Expr> values(listing.locals.size());
  for (std::uint32_t slot = 0; slot < values.size(); ++slot)
    if (listing.locals[slot].isParameter) values[slot] = model::slot(slot);
  Footprint footprint =
      footprintOf(listing, listing.body, std::move(values), surroundingsOf(outline, function));

  std::set<std::tuple<Expr, bool, Expr>> seen;
  std::vector<Access> outer;
  for (Access& access : footprint.accesses) {
    const Expr object = objectOf(access.place);
    if (object.is(Op::Slot) && access.writes && listing.locals[object.value()].isStatic)
      footprint.obstacle = "it writes a static local, which a contract cannot name";
    if (!object.is(Op::Slot) && seen.emplace(access.place, access.writes, access.when).second)
      outer.push_back(std::move(access));
  }
  footprint.accesses = std::move(outer);
  if (footprint.accesses.size() > kMostAccesses) {
    footprint.accesses.clear();
    footprint.obstacle = "it touches too many places to list";
  }
  return footprint;
}

Footprint Footprints::ofLoop(const Outline& outline, const Function& function, const Code& loop,
                             std::vector<Expr> values) {
  return footprintOf(*function.listing, loop, std::move(values), surroundingsOf(outline, function));
}

Surroundings Footprints::surroundingsOf(const Outline& outline, const Function& caller) {
  const Home home{&outline, &caller};
  return {[this, home](const Code& call) { return ofCall(home, call); }, invariants_[&caller]};
}

Footprint Footprints::ofCall(const Home& caller, const Code& call) {
  if (call.callee.empty()) return {.obstacle = "it depends on a call through a pointer"};
  const Home* callee = nullptr;
  // Two files of one name may each have a static function of one name.
  for (auto [each, end] = byIdentity_.equal_range(call.callee); each != end; ++each)
    if (callee == nullptr || each->second.outline == caller.outline) callee = &each->second;
  if (callee == nullptr) {
    if (writesNothing(call.text)) return {};
    return {.obstacle = "it depends on " + call.text + "(), whose code is out of sight"};
  }
  if (callee->function != caller.function && std::ranges::count(open_, callee->function) != 0)
    return {.obstacle = "it depends on functions that call each other"};
  Footprint footprint = ofFunction(*callee->outline, *callee->function);
  if (callee->outline == caller.outline) return footprint;

  std::set<std::string> hidden;
  for (const Function& each : callee->outline->functions)
    hidden.insert(each.listing->privateGlobals.begin(), each.listing->privateGlobals.end());
  for (Access& access : footprint.accesses) {
    if (namesAny(access.when, hidden)) access.when = {};
    if (!namesAny(access.place, hidden)) continue;
    if (access.writes) footprint.obstacle = "it writes a static variable of another file";
    access.place = {};
  }
  return footprint;
}

std::set<const Function*> Footprints::reached() const {
  std::set<const Function*> functions;
  for (const auto& [function, footprint] : known_) functions.insert(function);
  return functions;
}

std::vector<SharedArguments> Footprints::sharedArgumentsOf(const Function& function) {
  std::vector<SharedArguments> found;
  for (const Outline& outline : outlines_)
    for (const Function& caller : outline.functions)
      for (const SharedArguments& each : ofFunction(outline, caller).shared)
        if (each.callee == function.identity) found.push_back(each);
  return found;
}

std::vector<Expr> joinedPlaces(std::span<const Expr> places) {
  std::vector<Expr> kept;
  for (const Expr& place : places) {
    const auto other = std::ranges::find_if(
        kept, [&](const Expr& each) { return covering(each, place).has_value(); });
    if (other == kept.end())
      kept.push_back(place);
    else
      *other = *covering(*other, place);
  }
  return kept.size() == places.size() ? kept : joinedPlaces(kept);
}

} // namespace tacit::annotate
