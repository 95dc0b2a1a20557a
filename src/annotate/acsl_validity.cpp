// The preconditions that say which memory a function may follow its pointers to.
#include "annotate/acsl_memory.h"
#include "annotate/intervals.h"

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

constexpr std::uint32_t kLargestCondition = 32;

class Validity {
public:
  Validity(const AcslScope& scope, std::span<const Duty> duties) : scope_(scope), duties_(duties) {}

  std::vector<std::string> clauses(std::span<const Access> accesses) {
    for (const Access& access : accesses) {
      const Expr object = objectOf(access.place);
      if (object.is(Op::Name)) continue;
      if (access.writes) written_.insert(object[0]);
      followed_.insert(object[0]);
      if (object.is(Op::Deref) && isNeverNull(object[0], duties_))
        need(object, always());
      else if (isExact(access.when) && !hasOpenEnd(object))
        need(object, access.when);
    }
    for (const Duty& duty : duties_)
      forEachPartOf(duty, [&](const Expr& part) { noteRecorded(duty, part); });

    std::vector<std::string> clauses;
    for (const auto& [object, conditions] : needs_)
      if (!isCovered(object)) addIfPossible(clauses, [&] { return clause(object, conditions); });
    return clauses;
  }

private:
  static Expr always() { return model::conjunction({}); }

  void need(const Expr& object, const Expr& when) {
    auto known = std::ranges::find(needs_, object, &Need::first);
    if (known == needs_.end()) known = needs_.insert(known, {object, {}});
    known->second.insert(when);
  }

  bool isParameter(const Expr& expr) const {
    return expr.is(Op::Name) &&
           std::ranges::count(scope_.function.parameters, expr.text(), &Variable::name) != 0;
  }

  /// What a line measures or quantifies over was readable in the runs.
  void noteRecorded(const Duty& duty, const Expr& part) {
    const bool hasPlainGuard = duty.when && !duty.when->contains(model::returned());
    const Expr when = hasPlainGuard && duty.ordinal == 0 ? *duty.when : always();
    if (part.isCall("strlen") && part.operands().size() == 1 && isParameter(part[0])) {
      const bool isSure = duty.ordinal == 0 && duty.holds.contains(part) &&
                          (!duty.when || (hasPlainGuard && !when.contains(part)));
      const Expr notNull =
          isNeverNull(part[0], duties_) ? always() : model::binary(Op::Ne, part[0], model::null());
      need(part, isSure ? when : notNull);
    }
    if (duty.ordinal != 0 || !model::isQuantifier(part) || part.operands().size() != 4 ||
        !part[1].is(Op::Integer) || !isParameter(part[2]) || when.contains(part))
      return;
    for (const Expr& array : followed_)
      if (isParameter(array) && part[3].contains(model::binary(Op::Index, array, part[0])))
        need(model::binary(Op::Index, array,
                           range(part[1], combined(Op::Sub, part[2], model::integer(1)))),
             when);
  }

  /// By a wider range. A range may be empty, so it does not vouch for a single element.
  bool isCovered(const Expr& object) const {
    return !isExact(object) && std::ranges::any_of(needs_, [&](const Need& other) {
      return other.first != object && other.second.contains(always()) &&
             covering(other.first, object) == other.first;
    });
  }

  std::string claim(const Expr& object) const {
    AcslTranslator translator(scope_);
    if (object.isCall("strlen"))
      return "valid_read_string" + translator.value(object).code.substr(object.text().size());
    const std::string predicate = written_.contains(object[0]) ? "\\valid(" : "\\valid_read(";
    translator.place(object);
    if (isExact(object)) return predicate + translator.value(addressOfPlace(object)).code + ')';
    // Z3 loses its way among the axioms on `\valid(a + (0 .. n))`, but not with a quantifier.
    std::string index = "k";
    while (object.contains(model::name(index))) index += '_';
    const Expr end = combined(Op::Add, object[1][1], model::integer(1));
    return "\\forall integer " + index + "; " +
           translator.value(object[1][0]).at(AcslTerm::Relation + 1) + " <= " + index + " < " +
           translator.value(end).at(AcslTerm::Relation + 1) + " ==> " + predicate +
           translator.value(object[0]).at(AcslTerm::Unary) + " + " + index + ')';
  }

  std::string clause(const Expr& object, const std::set<Expr>& conditions) const {
    if (conditions.contains(always())) return "requires valid: " + claim(object);
    const Expr when = model::disjunction(std::vector(conditions.begin(), conditions.end()));
    if (when.size() > kLargestCondition) return {};
    return "requires valid: " + AcslTranslator(scope_).predicate(when).at(AcslTerm::Or) + " ==> " +
           claim(object);
  }

  /// An object or the `strlen` of a string, and the conditions that each make sure it is read.
  using Need = std::pair<Expr, std::set<Expr>>;

  const AcslScope& scope_;
  std::span<const Duty> duties_;
  std::vector<Need> needs_;
  std::set<Expr> followed_;
  std::set<Expr> written_;
};

} // namespace

std::vector<std::string> validityClauses(const AcslScope& scope, std::span<const Duty> duties,
                                         std::span<const Access> accesses) {
  return Validity(scope, duties).clauses(accesses);
}

} // namespace tacit::annotate
