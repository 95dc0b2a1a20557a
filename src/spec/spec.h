// A spec: the contracts that a team keeps under version control. docs/spec.md gives the text.
#pragma once

#include "model/contract.h"
#include "model/rule.h"

#include <compare>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace tacit::spec {

/// Each with its `#`.
struct Comments {
  std::vector<std::string> above;
  std::string beside;

  bool empty() const { return above.empty() && beside.empty(); }
};

/// Where something stood in the text. Line zero if it was not read from one.
struct Source {
  std::uint32_t line = 0;
  std::string text;
};

struct Line {
  enum class Origin : std::uint8_t {
    Learned,  ///< The next save may change or drop it.
    Written,  ///< A person added or edited it.
    Rejected, ///< Neither checked nor learned again.
  };

  model::Role role = model::Role::Ensures;
  std::optional<model::Expr> when;
  model::Expr holds;
  Origin origin = Origin::Learned;
  /// Whether it says how the work is done. Only `tacit check` looks at such a line.
  bool isDetail = false;
  /// For an edited line, the tag of the learned one that it stands in for.
  std::string replaces;
  Comments comments;
  Source source;
};

/// How to find a `$name` in another build: it is the `position`th of `count` such values.
struct Internal {
  /// "the result of parse_value()".
  std::string meaning;
  std::uint32_t position = 1;
  std::uint32_t count = 1;

  friend bool operator==(const Internal&, const Internal&) = default;
};

struct Parameter {
  /// `_` if it has none.
  std::string name;
  bool byValue = true;

  friend auto operator<=>(const Parameter&, const Parameter&) = default;
};

/// What a loop's code is like, whatever its variables are called.
struct LoopShape {
  /// Hashes of the code up to the loop's first test, and of what follows.
  std::string test;
  std::string rest;
  /// In the order that the code first uses them.
  std::vector<std::string> variables;

  bool empty() const { return test.empty(); }
  friend auto operator<=>(const LoopShape&, const LoopShape&) = default;
};

/// What the code of a function or loop was like when its details were learned.
struct Outline {
  /// Of its calls and their places among its tests.
  std::string checksum;
  std::uint32_t tests = 0;
  std::uint32_t assignments = 0;
  std::uint32_t calls = 0;
  /// The callees that do more than give a result.
  std::set<std::string> effects;

  bool empty() const { return checksum.empty(); }
};

/// A function, loop or type, named in a way that survives edits.
struct Subject {
  model::Contract::Kind kind = model::Contract::Kind::Function;
  std::string name;
  /// A person may leave out the signature and the file.
  std::string signature;
  std::string file;
  std::uint32_t ordinal = 0;
  /// A loop has its function's.
  std::vector<Parameter> parameters;
  /// A person may leave it out, and the loop is then found by its number alone.
  LoopShape shape;

  friend auto operator<=>(const Subject&, const Subject&) = default;
};

struct Entry {
  Subject subject;
  std::vector<Line> lines;
  /// Empty if the entry has no learned details.
  Outline outline;
  /// By name, without the `$`.
  std::map<std::string, Internal> internals;
  /// Of the floats and unsigned values that the lines name, so that two specs can be compared
  /// without the program. `a[0]` stands for every element.
  std::map<model::Expr, model::Type> types;
  /// The enumerators that the lines name.
  std::map<std::string, Int> constants;
  Comments comments;
  std::vector<std::string> closingComments;
  Source source;
};

struct Rename {
  enum class Kind : std::uint8_t { Function, Type, Variable, Field };

  Kind kind = Kind::Function;
  std::string from;
  std::string to;
  /// For a variable or field, the function or type that it is limited to, by either of its names.
  std::string within;
  Comments comments;
};

/// Variables of a function that change only when the program writes them.
struct Steady {
  std::string function;
  std::vector<std::string> names;
  Comments comments;
  Source source;
};

/// Only `--tacit-enforce` acts on these.
struct Hardening {
  /// Whether a check stays in even where the compiler can prove that it holds.
  bool redundant = false;
  std::vector<Steady> steady;
};

struct RuleLine {
  model::Rule rule;
  /// These mean what they do in a `Line`.
  Line::Origin origin = Line::Origin::Learned;
  std::string replaces{};
  Comments comments{};
  Source source{};
};

struct Spec {
  /// As the user named it, for messages.
  std::string path;
  std::vector<std::string> openingComments;
  std::vector<Rename> renames;
  std::vector<Entry> entries;
  std::vector<RuleLine> rules;
  Hardening hardening;
  std::vector<std::string> closingComments;
};

/// "ensures when n > 0: return == 1".
std::string claimText(const Line& line);
/// Four hexadecimal digits.
std::string shortChecksum(std::string_view text);
/// Marks a line as learned: it no longer fits once the line is edited.
std::string tagOf(const Line& line);
/// The id that `tacit show` gave the invariant.
std::string idOf(const Entry& entry, const Line& line);
/// "ring_push", "loop 2 of ring_push", "type struct ring".
std::string titleOf(const Subject& subject);

/// The key of a value in `Entry::types`: `a[0]` for `a[i]`, and anything else as it is.
model::Expr firstElementFor(const model::Expr& value);

/// Calls `visit` on every part of the line's guard and claim, but not on a quantifier's variable.
void forEachPart(const Line& line, const std::function<void(const model::Expr&)>& visit);
/// Whether the entry's lines have a variable, or a field, of that name.
bool mentions(const Entry& entry, Rename::Kind kind, const std::string& name);

} // namespace tacit::spec
