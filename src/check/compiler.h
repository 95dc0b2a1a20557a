#pragma once

#include "check/program.h"
#include "logic/replay.h"

#include <unordered_map>

namespace tacit::check {

/// When a name or place is read. Each `old` moves it one step on.
enum class Moment : std::uint8_t {
  Exit,
  Entry,
  /// At a loop, the entry of its function.
  FunctionEntry,
};

/// Binds expressions to the positions of the rows that took one path.
class Compiler {
public:
  /// `trace` and `key` must outlive this. An unfinished row has no tail.
  Compiler(const model::Point& point, const logic::Trace& trace, std::span<const model::Word> key,
           bool hasTail);

  NodeId compile(const model::Expr& expr, Moment moment);
  /// The same, but what the row lacks is not noted.
  NodeId quietly(const model::Expr& expr, Moment moment);
  /// The number of the string literal or sequence that `expr` names.
  std::optional<std::uint32_t> textOf(const model::Expr& expr, Moment moment);

  /// Makes `guard` simpler by what the path's own branches have decided.
  NodeId decided(NodeId guard);

  /// The parts that `compile` has found the row to lack, in order.
  const std::vector<model::Expr>& missing() const { return missing_; }
  ProgramBuilder& builder() { return builder_; }

private:
  /// A column, as one value of the place that it is filed under.
  struct Holder {
    model::Expr place;
    Moment moment = Moment::Exit;
    /// When the pointers and indexes that lead to it were read, but for their own `old`s.
    Moment addressed = Moment::Exit;
    std::uint32_t position = 0;
  };

  void file(const model::Expr& timed, std::uint32_t position);
  void fileUnchanged();
  void learnDecisions();
  Moment earlier(Moment moment) const;
  Moment momentOf(const model::Expr& place, Moment moment) const;

  NodeId read(const model::Expr& place, Moment moment);
  NodeId fromColumn(const model::Expr& place, Moment moment);
  NodeId byAddress(const model::Expr& place);
  NodeId addressOfObject(const model::Expr& place, Moment moment);
  NodeId fromSequence(const model::Expr& place, Moment moment);
  std::optional<std::uint32_t> sequenceOf(const model::Expr& object, const std::string& field,
                                          Moment moment) const;
  void addCoordinates(const model::Expr& place, Moment moment, std::vector<NodeId>& coordinates);
  NodeId equality(const model::Expr& expr, Moment moment);
  NodeId difference(const model::Expr& expr, Moment moment);
  NodeId scaledBy(std::uint32_t pointeeSize, const model::Expr& sum, Moment moment);
  NodeId called(const model::Expr& call, Moment moment);
  NodeId quantified(const model::Expr& call, Moment moment);
  NodeId textOrder(const model::Expr& first, const model::Expr& second, Moment moment);
  NodeId addressOf(const model::Expr& address, Moment moment);
  NodeId lacking(const model::Expr& part);

  const model::Point& point_;
  const logic::Trace& trace_;
  std::span<const model::Word> key_;
  bool hasTail_;
  bool isComparingAddresses_ = false;
  ProgramBuilder builder_;
  /// By their place without any `old`.
  std::unordered_map<model::Expr, std::vector<Holder>> holders_;
  std::map<std::pair<model::Expr, Moment>, NodeId> columnsRead_;
  /// The variables of the quantifiers in hand, outermost first.
  std::vector<model::Expr> variables_;
  std::vector<model::Expr> missing_;
  /// The values that the path gives to its conditions and to what they test.
  std::optional<std::map<NodeId, NodeId>> decisions_;
};

/// Whether it names a recorded value or a part of one, as opposed to computing one.
bool isPlace(const model::Expr& expr);

} // namespace tacit::check
