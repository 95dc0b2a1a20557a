// What an event's name suggests: `lock` and `unlock`, `fopen` and `fclose`, `newState`, `tx.begin`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tacit::temporal {

class Verbs {
public:
  explicit Verbs(std::string_view name);

  bool opens() const { return opens_ != 0 && closes_ == 0; }
  bool closes() const { return closes_ != 0; }
  /// Whether `later` has a verb that undoes one of this name's.
  bool isUndoneBy(const Verbs& later) const;
  /// Whether the two names also agree in all their other words.
  bool isMirroredBy(const Verbs& later) const;

private:
  /// Whether a word of `later` is one of ours after `un`, `de` or `dis`.
  bool isNegatedBy(const Verbs& later) const;

  std::vector<std::string> words_;
  /// The words less the verbs.
  std::string subject_;
  /// A bit for each family of verbs.
  unsigned opens_ = 0;
  unsigned closes_ = 0;
  /// What is left of the words that start with `un`, `de` or `dis`.
  std::vector<std::string> negated_;
};

} // namespace tacit::temporal
