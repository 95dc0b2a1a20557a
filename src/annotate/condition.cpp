#include "annotate/condition.h"

namespace tacit::annotate {

Condition::Condition(std::string test, std::string opposite)
    : kind_(Kind::Test), test_(std::move(test)), opposite_(std::move(opposite)) {}

Condition Condition::join(Kind kind, const std::vector<Condition>& parts) {
  Condition joined(kind == Kind::All);
  for (const Condition& part : parts) {
    if (part.isConstant(kind != Kind::All)) return part;
    if (part.kind_ == kind)
      joined.parts_.insert(joined.parts_.end(), part.parts_.begin(), part.parts_.end());
    else
      joined.parts_.push_back(part);
  }
  return joined.parts_.size() == 1 ? joined.parts_.front() : joined;
}

Condition Condition::operator!() const {
  if (kind_ == Kind::Test) return {opposite_, test_};
  std::vector<Condition> parts;
  parts.reserve(parts_.size());
  for (const Condition& part : parts_) parts.push_back(!part);
  return join(kind_ == Kind::All ? Kind::Any : Kind::All, parts);
}

Condition Condition::given(std::set<std::string> known) const {
  if (kind_ == Kind::Test)
    return known.contains(test_) || known.contains(opposite_) ? Condition(known.contains(test_))
                                                              : *this;
  std::vector<Condition> parts;
  for (const Condition& each : parts_) {
    const Condition& part = parts.emplace_back(each.given(known));
    if (part.kind_ == Kind::Test) known.insert(kind_ == Kind::All ? part.test_ : part.opposite_);
  }
  return join(kind_, parts);
}

std::string Condition::code() const {
  if (kind_ == Kind::Test) return test_;
  if (parts_.empty()) return kind_ == Kind::All ? "1" : "0";
  std::string code = parts_.front().operand();
  for (std::size_t i = 1; i < parts_.size(); ++i)
    code += (kind_ == Kind::All ? " && " : " || ") + parts_[i].operand();
  return code;
}

std::string Condition::operand() const { return parts_.empty() ? code() : '(' + code() + ')'; }

} // namespace tacit::annotate
