#include "import/daikon_declaration.h"

#include "import/daikon_sample.h"
#include "import/input_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace tacit::import {
namespace {

using Kind = Declaration::Kind;

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

Kind kindOfTag(std::string_view tag) {
  if (tag == "ENTER") return Kind::Enter;
  if (tag == "OBJECT") return Kind::Object;
  if (tag == "CLASS") return Kind::Class;
  if (tag.starts_with("EXIT_EX") || tag.starts_with("THROW") || tag.starts_with("EXCEPTION")) {
    return Kind::Throw;
  }
  return tag.starts_with("EXIT") ? Kind::Exit : Kind::Point;
}

/// Splits `text` at the first `mark`, and gives what follows it.
std::optional<std::string_view> takeAfter(std::string_view& text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view after = trimmed(text.substr(at + 1));
  text = trimmed(text.substr(0, at));
  return after;
}

class DeclarationParser {
public:
  DeclarationParser(LineReader& lines, const Dialect& dialect) : lines_(lines), dialect_(dialect) {}

  Declaration readV1() {
    setName(neededLine("the point's name"));
    bool marksParameters = false;
    for (auto line = lines_.next(); line && !line->empty(); line = lines_.next()) {
      Variable& variable = addVariable(*line);
      std::string_view type = neededLine("a declared type");
      const std::string notes = lowered(takeAfter(type, '#').value_or(""));
      marksParameters |= holds(notes, "isparam");
      variable.isParameter |= holds(notes, "isparam=true") || holds(notes, "isparam = true");
      setDeclaredType(type);
      type = neededLine("a representation type");
      if (const auto constant = takeAfter(type, '=')) variable.constant = *constant;
      setRepresentation(type);
      checkConstant();
      setComparability(neededLine("a comparability"));
    }
    if (!marksParameters) guessParameters();
    return std::move(result_);
  }

  Declaration readV2(std::string_view name) {
    setName(unescapeName(name));
    result_.parents.emplace();
    auto line = lines_.next();
    for (; line && !line->empty(); line = lines_.next()) {
      const std::string keyword = lowered(takeWord(*line));
      if (keyword == "variable") {
        finishVariable();
        addVariable(*line);
      } else if (result_.variables.empty()) {
        readPointAttribute(keyword, *line);
      } else {
        readVariableAttribute(keyword, *line);
      }
    }
    if (!line && !represented_) throw CutOff{};
    finishVariable();
    return std::move(result_);
  }

private:
  [[noreturn]] void fail(std::string_view message) const {
    if (lines_.lineIsOpen()) throw CutOff{};
    lines_.fail(message);
  }

  std::string_view neededLine(std::string_view what) {
    const auto line = lines_.next();
    if (!line) throw CutOff{};
    if (line->empty()) fail(fmt::format("the declaration ends early; put {} here", what));
    return *line;
  }

  void checkName(std::string_view name) const {
    if (name.empty()) fail("the name is missing; add it");
    if (name.size() > kMaxNameBytes) {
      fail(fmt::format("the name is longer than the limit of {} bytes; shorten it", kMaxNameBytes));
    }
  }

  void setName(std::string_view name) {
    checkName(name);
    const std::size_t split = name.rfind(":::");
    result_.owner = name.substr(0, split);
    if (split != std::string_view::npos) result_.tag = name.substr(split + 3);
    result_.kind = kindOfTag(result_.tag);
  }

  Variable& addVariable(std::string_view name) {
    checkName(name);
    if (result_.variables.size() == kMaxDeclaredVariables) {
      fail(fmt::format("{} has more variables than the limit of {}; trace fewer of them",
                       shown(result_.name()), kMaxDeclaredVariables));
    }
    if (!names_.emplace(name).second) {
      fail(fmt::format("the variable {} is declared twice; remove one", shown(name)));
    }
    represented_ = false;
    return result_.variables.emplace_back(Variable{
        .name = std::string(name), .isParameter = name == "this", .isEmbedded = dialect_.isC});
  }

  void finishVariable() const {
    if (result_.variables.empty()) return;
    if (!represented_) {
      fail(fmt::format("the variable {} above has no 'rep-type'; add one",
                       shown(result_.variables.back().name)));
    }
    checkConstant();
  }

  void checkConstant() const {
    const Variable& variable = result_.variables.back();
    Sample scratch;
    if (variable.constant && !scratch.add(variable, *variable.constant)) {
      fail(badValueMessage(variable, *variable.constant));
    }
  }

  void readPointAttribute(std::string_view keyword, std::string_view arguments) {
    if (keyword == "parent") {
      const bool isParent = sameWord(takeWord(arguments), "parent");
      if (isParent) result_.parents->push_back(unescapeName(takeWord(arguments)));
    } else if (keyword != "ppt-type" && keyword != "flags") {
      failOnKeyword(keyword);
    }
  }

  void readVariableAttribute(std::string_view keyword, std::string_view arguments) {
    Variable& variable = result_.variables.back();
    if (keyword == "rep-type") {
      setRepresentation(arguments);
    } else if (keyword == "dec-type") {
      setDeclaredType(arguments);
    } else if (keyword == "comparability") {
      setComparability(arguments);
    } else if (keyword == "constant") {
      variable.constant = arguments;
    } else if (keyword == "flags") {
      variable.isParameter |= holds(lowered(arguments), "is_param");
      variable.isClassName |= holds(lowered(arguments), "classname");
    } else if (!isOneOf(keyword, {"var-kind", "enclosing-var", "parent", "array", "reference-type",
                                  "function-args", "min-value", "max-value", "min-length",
                                  "max-length", "valid-values"})) {
      failOnKeyword(keyword);
    }
  }

  [[noreturn]] void failOnKeyword(std::string_view keyword) const {
    fail(fmt::format("{} does not belong in a declaration; correct it, or end the declaration "
                     "with a blank line",
                     shown(keyword)));
  }

  void setDeclaredType(std::string_view type) {
    Variable& variable = result_.variables.back();
    variable.isClassName |= type.starts_with("java.lang.Class");
    variable.isTruth |= isOneOf(type, {"boolean", "bool", "_Bool"});
    if (type.ends_with("[]")) type.remove_suffix(2);
    variable.isUnsigned = (type.starts_with("unsigned") && holds(type, "long")) ||
                          isOneOf(type, {"size_t", "uint64_t", "ulong", "System.UInt64"});
  }

  void setRepresentation(std::string_view type) {
    Variable& variable = result_.variables.back();
    variable.isArray = type.ends_with("[]");
    const std::string_view element = type.substr(0, type.size() - (variable.isArray ? 2 : 0));
    if (isOneOf(element, {"int", "long", "short", "byte", "char", "integer"})) {
      variable.representation = Representation::Integer;
    } else if (isOneOf(element, {"hashcode", "address", "pointer"})) {
      variable.representation = Representation::Identity;
    } else if (isOneOf(element, {"boolean", "bool"})) {
      variable.representation = Representation::Boolean;
      variable.isTruth = true;
    } else if (isOneOf(element, {"double", "float"})) {
      variable.representation = Representation::Real;
    } else if (isOneOf(element, {"java.lang.String", "string"})) {
      variable.representation = Representation::Text;
    } else {
      fail(fmt::format("{} is no representation type; use boolean, int, hashcode, double or "
                       "java.lang.String, with [] for an array",
                       shown(type)));
    }
    represented_ = true;
  }

  void setComparability(std::string_view text) {
    if (!dialect_.usesComparability) return;
    std::string_view element = text;
    std::string_view index = takeAfter(element, '[').value_or("-1]");
    const bool closed = takeAfter(index, ']').has_value();
    const auto elementClass = parseInteger(element);
    const auto indexClass = parseInteger(index);
    if (!closed || !elementClass || !indexClass) {
      fail(fmt::format("{} is no comparability; write a number, or two as in 3[4]", shown(text)));
    }
    result_.variables.back().comparability = static_cast<std::int64_t>(*elementClass);
    result_.variables.back().indexComparability = static_cast<std::int64_t>(*indexClass);
  }

  /// Front ends of version 1.0 qualify fields and globals, so plain names are the parameters.
  void guessParameters() {
    if (!holds(result_.owner, "(") || holds(result_.owner, "()")) return;
    for (Variable& variable : result_.variables) {
      variable.isParameter = variable.name.find_first_of(".:[/>") == std::string::npos;
    }
  }

  LineReader& lines_;
  const Dialect& dialect_;
  Declaration result_;
  std::unordered_set<std::string> names_;
  /// Whether the latest variable, if there is one, has its representation.
  bool represented_ = true;
};

} // namespace

std::string unescapeName(std::string_view name) {
  std::string result;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const std::string_view pair = name.substr(at, 2);
    result += pair == "\\_" ? ' ' : name[at];
    if (pair == "\\_" || pair == "\\\\") ++at;
  }
  return result;
}

Declaration readDeclarationV1(LineReader& lines, const Dialect& dialect) {
  return DeclarationParser(lines, dialect).readV1();
}

Declaration readDeclarationV2(std::string_view name, LineReader& lines, const Dialect& dialect) {
  return DeclarationParser(lines, dialect).readV2(name);
}

} // namespace tacit::import
