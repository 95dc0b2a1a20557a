#include "logic/literals.h"

#include <algorithm>

namespace tacit::logic {

void Cube::require(const Literal& literal) {
  const auto own = std::ranges::find(literals_, literal.subject, &Literal::subject);
  if (own == literals_.end())
    literals_.push_back(literal);
  else
    own->values = own->values & literal.values;
}

const ValueSet* Cube::find(SubjectId subject) const {
  const auto own = std::ranges::find(literals_, subject, &Literal::subject);
  return own == literals_.end() ? nullptr : &own->values;
}

bool Cube::isContradictory() const {
  return std::ranges::any_of(literals_, [](const Literal& own) { return own.values.empty(); });
}

bool Cube::excludes(const Literal& literal) const {
  const ValueSet* own = find(literal.subject);
  return own != nullptr && !own->meets(literal.values);
}

bool Cube::implies(const Cube& other) const {
  return std::ranges::all_of(other.literals_, [this](const Literal& needed) {
    const ValueSet* own = find(needed.subject);
    return own != nullptr && own->within(needed.values);
  });
}

bool Cube::absorb(const Cube& other) {
  if (other.implies(*this)) return true;
  if (literals_.size() != other.literals_.size()) return false;
  Literal* differing = nullptr;
  for (Literal& own : literals_) {
    const ValueSet* theirs = other.find(own.subject);
    if (theirs != nullptr && *theirs == own.values) continue;
    if (theirs == nullptr || differing != nullptr) return false;
    differing = &own;
  }
  if (differing != nullptr) differing->values = differing->values | *other.find(differing->subject);
  return true;
}

void Cube::drop(SubjectId subject) {
  std::erase_if(literals_, [subject](const Literal& own) { return own.subject == subject; });
}

} // namespace tacit::logic
