#pragma once

#include "check/program.h"
#include "model/arithmetic.h"
#include "model/path.h"

#include <array>

namespace tacit::check {

enum class Truth : std::uint8_t { False, True, Unknown };

/// Evaluates a program on one row, as `model::evaluate` would: in 128 bits where that is enough,
/// and with the model's arithmetic for reals and larger numbers.
class Machine {
public:
  /// `values` is the row after its key, and has every position that the program names.
  Machine(const Program& program, const model::Point& point, std::span<const model::Word> key,
          std::span<const model::Word> values)
      : program_(program), point_(point), key_(key), values_(values) {}

  Truth truthOf(NodeId id);
  /// A pointer is its address, as an integer.
  model::Operand valueOf(NodeId id);
  /// The bytes of a sequence or text up to its first zero, if the row has it.
  std::optional<std::string> textOf(std::uint32_t sequence);

private:
  struct Packed {
    const model::Word* words = nullptr;
    /// `kNone` if the row lacks the sequence.
    std::uint32_t length = model::kNone;
  };

  Int operand(NodeId id);
  Int quick(NodeId id);
  Int quickElement(const Node& node);
  Truth compared(const Node& node);
  Truth joined(const Node& node, Truth decisive);
  Truth quantified(const Node& node, Truth decisive);
  std::optional<model::Word> elementWord(std::uint32_t sequence, Int index);
  void findSequences();

  const Program& program_;
  const model::Point& point_;
  std::span<const model::Word> key_;
  std::span<const model::Word> values_;
  /// Empty until a sequence is first asked for.
  std::vector<Packed> sequences_;
  /// Each is set by its quantifier before it is read.
  std::array<Int, kMostVariables> variables_;
  std::uint32_t instances_ = 0;
};

/// Whether the key says that the sequence's length and elements were read.
bool isRecorded(const model::Point& point, const model::Sequence& sequence,
                std::span<const model::Word> key);

} // namespace tacit::check
