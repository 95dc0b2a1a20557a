// Variables that carry values from one moment to a later assertion.
#pragma once

#include "annotate/term.h"

#include <span>

namespace tacit::annotate {

struct Keepsake {
  std::string type;
  std::string name;
  std::string value;
};

class Keepsakes {
public:
  /// `suffix` keeps the names of one function apart. A loop's are declared where its own variables
  /// are not in scope, so it keeps pointers as addresses.
  explicit Keepsakes(std::string suffix = {}) : suffix_(std::move(suffix)) {}

  /// A loop's is false until the first iteration has begun.
  Condition keep(const Condition& condition);
  /// Memory is read only if `guard` holds.
  Term keep(Term term, const Condition& guard);

  /// Those that `code` names, in the order in which to set them.
  std::vector<Keepsake> neededBy(std::string code) const;

private:
  std::string add(const std::string& type, const std::string& stem, const std::string& value);

  std::string suffix_;
  std::vector<Keepsake> all_;
};

} // namespace tacit::annotate
