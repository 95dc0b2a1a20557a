// The values that a check has met, which its report shows.
#pragma once

#include "instrument/check_arithmetic.h"
#include "wire/enforce.h"

namespace tacit::instrument {

/// What is known of a line besides its expressions.
struct CheckLabel {
  std::string claim;
  std::string id;
  /// `tacit.spec:12`.
  std::string origin;
  /// The longest string or range that the line is held to.
  std::uint32_t reach = 0;
};

/// Serves all the checks of one function, one after the other.
class Witnesses {
public:
  explicit Witnesses(const model::Point& point) : point_(point) {}

  void startCheck(CheckCode& code);
  void show(CheckCode& code, const std::string& name, const Quantity& quantity);
  /// The violation stands only if the call has not freed `address`.
  void dependOn(CheckCode& code, Value* address, Value* freesAtEntry);
  /// For code that will be moved to a function of its own, which the checked one calls.
  Instruction* report(CheckCode& code, const CheckLabel& label);

private:
  void record(CheckCode& code, std::size_t index, Value* word);
  llvm::GlobalVariable* describe(CheckCode& code, const CheckLabel& label) const;

  const model::Point& point_;
  /// Each starts with its `wire::Witness`.
  std::vector<std::string> names_;
  std::vector<AllocaInst*> slots_;
  AllocaInst* seen_ = nullptr;
  Instruction* start_ = nullptr;
  Value* freesAtEntry_ = nullptr;
};

bool isReport(const Instruction& instruction);

} // namespace tacit::instrument
