#include "annotate/acsl_memory.h"

#include "logic/replay.h"

#include "annotate/intervals.h"
#include "base/text.h"

#include <array>

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

constexpr std::size_t kMostAssigned = 32;
constexpr std::size_t kMostSeparations = 24;

/// A variable, or what a pointer leads to, with all that the function does to its parts.
struct Object {
  Expr place;
  /// Whether every call touches it, so that its pointer cannot be null.
  bool isSure = false;
  std::set<std::string> readTypes;
  std::set<std::string> writtenTypes;

  bool isVariable() const { return place.is(Op::Name); }
  Expr pointer() const { return addressOfPlace(place); }
};

/// A prover keeps apart the memory of different scalar types by itself. Empty for an aggregate.
std::string memoryKindOf(const SourceType& type) {
  if (type.is(SourceType::Kind::Pointer)) return "*";
  if (type.is(SourceType::Kind::Enum)) return type.isSigned ? "int" : "unsigned int";
  return !type.isScalar() ? "" : type.name == "signed char" ? "char" : type.name;
}

bool mayChange(const Object& writer, const Object& other) {
  return std::ranges::any_of(writer.writtenTypes, [&](const std::string& type) {
    return type.empty() || other.readTypes.contains(type) || other.readTypes.contains("");
  });
}

void forEachNode(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  visit(expr);
  for (const Expr& part : expr.operands()) forEachNode(part, visit);
}

class FunctionMemory {
public:
  FunctionMemory(const AcslScope& scope, std::span<const Duty> duties, Footprints& footprints)
      : scope_(scope), duties_(duties),
        footprint_(footprints.ofFunction(scope.outline, scope.function)),
        shared_(footprints.sharedArgumentsOf(scope.function)) {}

  MemoryClauses clauses() {
    const std::vector<Access> accesses = namedAccesses();
    for (const Access& access : accesses) note(access);
    clauses_ = validityClauses(scope_, duties_, accesses);
    MemoryClauses result{.obstacle = footprint_.obstacle};
    try {
      if (result.obstacle.empty()) {
        const std::string assigned = assignedList(scope_, writes());
        addSeparations();
        clauses_.push_back("assigns " + assigned);
      }
    } catch (const Obstacle& reason) {
      result.obstacle = reason.what();
    }
    result.clauses = std::move(clauses_);
    return result;
  }

private:
  Expr named(const Expr& expr) const {
    return withNames(expr, *scope_.function.listing, scope_.function.braces.begin);
  }

  std::string code(const Expr& expr) const { return AcslTranslator(scope_).value(expr).code; }

  std::vector<Expr> writes() const {
    std::vector<Expr> places;
    for (const Access& access : footprint_.accesses)
      if (access.writes) places.push_back(named(access.place));
    return places;
  }

  /// Those that the contract can name.
  std::vector<Access> namedAccesses() const {
    std::vector<Access> accesses;
    for (Access access : footprint_.accesses) {
      try {
        access.place = named(access.place);
        access.when = named(access.when);
        accesses.push_back(std::move(access));
      } catch (const Obstacle&) {
        continue;
      }
    }
    return accesses;
  }

  Object& objectAt(const Expr& place) {
    for (Object& object : objects_) {
      const std::optional<Expr> both = covering(object.place, place);
      // A range may be empty, so a single element beside it stands on its own.
      if (!both || isExact(object.place) != isExact(place)) continue;
      object.place = *both;
      return object;
    }
    return objects_.emplace_back(Object{.place = place});
  }

  void note(const Access& access) {
    Object& object = objectAt(objectOf(access.place));
    object.readTypes.insert(memoryKindOf(*access.type));
    if (access.writes) object.writtenTypes.insert(memoryKindOf(*access.type));
    object.isSure |=
        access.when == model::conjunction({}) || isNeverNull(object.pointer(), duties_);
  }

  /// Whether the runs or the callers give a sign that the two can lie in one array.
  bool areRelated(const Object& a, const Object& b) const {
    const Expr first = baseOf(a.pointer());
    const Expr second = baseOf(b.pointer());
    bool related = first == second;
    for (const Duty& duty : duties_)
      forEachPartOf(duty, [&](const Expr& node) {
        const bool isOrder = model::isComparison(node.op()) && !node.is(Op::Ne);
        if (!isOrder && !node.is(Op::Sub)) return;
        related |= std::ranges::is_permutation(std::array{baseOf(node[0]), baseOf(node[1])},
                                               std::array{first, second});
      });
    const std::vector<Variable>& parameters = scope_.function.parameters;
    const bool areSingle = a.place.is(Op::Deref) && b.place.is(Op::Deref);
    return related || std::ranges::any_of(shared_, [&](const SharedArguments& call) {
             return call.second < parameters.size() && !(call.differ && areSingle) &&
                    std::ranges::is_permutation(
                        std::array{model::name(parameters[call.first].name),
                                   model::name(parameters[call.second].name)},
                        std::array{first, second});
           });
  }

  std::string separation(const Object& a, const Object& b) const {
    if ((a.isVariable() && b.isVariable()) || !(mayChange(a, b) || mayChange(b, a)) ||
        areRelated(a, b))
      return {};
    const SourceType& first = *AcslTranslator(scope_).place(anyElementOf(a.place)).type;
    const SourceType& second = *AcslTranslator(scope_).place(anyElementOf(b.place)).type;
    // Neighbours in a list or a graph may well be one node.
    if (first.name == second.name && first.isListNode()) return {};
    if (hasOpenEnd(a.place) || hasOpenEnd(b.place))
      return "requires apart: \\base_addr(" + code(baseOf(a.pointer())) + ") != \\base_addr(" +
             code(baseOf(b.pointer())) + ')';
    const auto mayBeNull = [](const Object& each) {
      return !each.isVariable() && !each.isSure && isExact(each.place);
    };
    // Two null pointers are not separated.
    return "requires apart: " +
           (mayBeNull(a) && mayBeNull(b) ? code(baseOf(a.pointer())) + " != \\null ==> " : "") +
           "\\separated(" + extentOf(a) + ", " + extentOf(b) + ')';
  }

  static Expr anyElementOf(const Expr& place) {
    return place.is(Op::Index) ? model::unary(Op::Deref, place[0]) : place;
  }

  std::string extentOf(const Object& object) const {
    const SourceType& type = *AcslTranslator(scope_).place(object.place).type;
    if (!object.isVariable() || !type.is(SourceType::Kind::Array)) return code(object.pointer());
    if (type.count == 0) throw Obstacle("an array has no known size");
    return '&' + object.place.text() + "[0 .. " + std::to_string(type.count - 1) + ']';
  }

  void addSeparations() {
    const std::size_t before = clauses_.size();
    for (std::size_t second = 0; second < objects_.size(); ++second)
      for (std::size_t first = 0; first < second; ++first)
        addIfPossible(clauses_, [&] { return separation(objects_[first], objects_[second]); });
    if (clauses_.size() > before + kMostSeparations) clauses_.resize(before);
  }

  const AcslScope& scope_;
  std::span<const Duty> duties_;
  const Footprint& footprint_;
  std::vector<SharedArguments> shared_;
  std::vector<Object> objects_;
  std::vector<std::string> clauses_;
};

} // namespace

MemoryClauses functionMemory(const AcslScope& scope, std::span<const Duty> duties,
                             Footprints& footprints) {
  return FunctionMemory(scope, duties, footprints).clauses();
}

Expr withNames(const Expr& expr, const Listing& listing, std::size_t offset) {
  if (!expr.is(Op::Slot) && !expr.is(Op::Name))
    return model::mapOperands(expr,
                              [&](const Expr& part) { return withNames(part, listing, offset); });
  const Local* wanted = expr.is(Op::Slot) ? &listing.locals[expr.value()] : nullptr;
  const std::string& name = wanted != nullptr ? wanted->name : expr.text();
  const Local* innermost = nullptr;
  for (const Local& local : listing.locals)
    if (local.name == name && local.scope.contains(offset)) innermost = &local;
  if (innermost != wanted) throw Obstacle("a name is not in scope there");
  return model::name(name);
}

std::string assignedList(const AcslScope& scope, std::span<const Expr> places) {
  std::vector<std::string> parts;
  for (const Expr& place : joinedPlaces(places))
    parts.push_back(AcslTranslator(scope).place(place).code);
  if (parts.size() > kMostAssigned) throw Obstacle("it touches too many places to list");
  return parts.empty() ? "\\nothing" : joined(parts, ", ");
}

void forEachPartOf(const Duty& duty, const std::function<void(const Expr&)>& visit) {
  forEachNode(logic::withoutOld(duty.holds), visit);
  if (duty.when) forEachNode(logic::withoutOld(*duty.when), visit);
}

void addIfPossible(std::vector<std::string>& clauses, const std::function<std::string()>& write) {
  try {
    std::string clause = write();
    if (!clause.empty() && std::ranges::count(clauses, clause) == 0)
      clauses.push_back(std::move(clause));
  } catch (const Obstacle&) {
    return;
  }
}

bool isNeverNull(const Expr& pointer, std::span<const Duty> duties) {
  return std::ranges::any_of(duties, [&](const Duty& duty) {
    return duty.role == model::Role::Requires && !duty.when &&
           duty.holds == model::binary(Op::Ne, pointer, model::null());
  });
}

} // namespace tacit::annotate
