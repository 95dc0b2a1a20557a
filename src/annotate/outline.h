// What Clang says of one source file, as plain data. Positions are offsets in bytes.
#pragma once

#include "base/integer.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace tacit::annotate {

struct Listing;
struct SourceType;

struct Field {
  std::string name;
  const SourceType* type = nullptr;
  /// Zero unless it is a bit-field.
  unsigned bits = 0;
  /// The class that alone may name it, or empty.
  std::string privateTo;
  bool isProtected = false;
  bool inUnion = false;
};

struct SourceType {
  enum class Kind : std::uint8_t {
    Other,
    Dependent, ///< On a template's parameter.
    Void,
    Integer,
    Enum,
    Float,
    Pointer,
    Array,
    Record,
    Container,
    SmartPointer,
  };

  Kind kind = Kind::Other;
  /// Canonical, and without qualifiers or `struct`.
  std::string name;
  /// Zero if it is not known.
  std::uint64_t size = 0;
  bool isSigned = false;
  bool isBool = false;
  bool isConst = false;
  /// Or atomic: reading it is an effect.
  bool isVolatile = false;
  bool isFromSystem = false;
  /// What it points to or holds.
  const SourceType* target = nullptr;
  /// Of an array. Zero if it is not known.
  std::uint64_t count = 0;
  /// With those of its bases and of its nameless members.
  std::vector<Field> fields;

  bool is(Kind other) const { return kind == other; }
  bool isScalar() const { return kind >= Kind::Integer && kind <= Kind::Pointer; }
  bool isListNode() const {
    return std::ranges::any_of(fields, [&](const Field& field) {
      return field.type->is(Kind::Pointer) && field.type->target->name == name;
    });
  }
};

struct Variable {
  std::string name;
  /// For a reference, the type referred to.
  const SourceType* type = nullptr;
  bool isReference = false;
  bool isParameter = false;
};

/// A variable, function or enumerator outside any function.
struct Global {
  std::string code;
  const SourceType* type = nullptr;
  std::optional<Int> value;
  bool isFunction = false;
  std::string privateTo;
  /// Its place among the declarations of the translation unit.
  std::size_t order = 0;
};

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool contains(std::size_t offset) const { return begin <= offset && offset < end; }
};

struct Loop {
  /// Why it can take no assertions, or empty.
  std::string obstacle;
  Span whole;
  std::size_t body = 0;
  std::size_t bodyEnd = 0;
  /// Where its condition starts, if each round starts there and not in the body.
  std::optional<std::size_t> condition;
  bool followsPragma = false;
  /// Those in scope, outermost first.
  std::vector<Variable> variables;
};

struct Return {
  std::size_t keyword = 0;
  /// The semicolon, if it returns a value.
  std::optional<std::size_t> valueEnd;
};

struct Call {
  enum class Kind : std::uint8_t { Direct, Frees, Library, Unknown };

  /// A pointer, with the type that it had before any cast.
  struct Argument {
    const SourceType* pointee = nullptr;
    bool isThis = false;
    bool asConst = false;
    bool asVoid = false;
  };

  Kind kind = Kind::Unknown;
  /// Names a direct callee in every file.
  std::string callee;
  std::vector<Argument> arguments;
};

/// A call that is the first to see the address of a local struct with no initialiser.
struct RawArgument {
  std::string callee;
  std::size_t position = 0;
  /// The fields that the caller may have set by then.
  std::set<std::string> set;
};

struct Body {
  /// Those that are spelled in the file.
  std::vector<Return> returns;
  /// Those that macros hold.
  std::size_t hiddenReturns = 0;
  /// Whether some `return` has a value that cannot be assigned, such as `{}` or a `void` call.
  bool returnsOddly = false;
  /// Whether it would mean something else as the body of a lambda.
  bool resistsLambda = false;
  bool callsSetjmp = false;
  /// Those that can repeat, in the order that the spec numbers them.
  std::vector<Loop> loops;
  std::vector<Call> calls;
  std::vector<RawArgument> rawArguments;
  std::set<std::string> staticLocals;
  std::set<std::string> changedVariables;
  /// The parameters with a field that is read before it is written.
  std::set<std::string> readParameters;
};

struct Function {
  enum class Kind : std::uint8_t { Ordinary, Constructor, Destructor };

  Kind kind = Kind::Ordinary;
  /// Both as the spec has them.
  std::string name;
  std::string signature;
  /// As in `Call::callee`.
  std::string identity;
  std::string obstacle;
  std::size_t order = 0;
  /// Where its heading starts.
  std::size_t begin = 0;
  /// From the opening brace to just past the closing one.
  Span braces;
  std::vector<Variable> parameters;
  Variable result;
  /// The result's type as written, which may be `auto`.
  std::string resultSpelling;
  /// The name of its class, and the type of `this`.
  std::string owner;
  const SourceType* self = nullptr;
  bool isConst = false;
  bool isTemplate = false;
  bool isExternal = false;
  /// Whether a type's invariant holds around it.
  bool isPublic = false;
  Body body;
  /// Null unless it was asked for.
  std::shared_ptr<const Listing> listing;
};

struct Diagnostic {
  std::string message;
  /// `file:line`.
  std::string place;
  bool isError = false;
  /// If it is in the file itself.
  std::optional<std::size_t> offset;
};

struct Outline {
  /// Absolute.
  std::string path;
  /// Without earlier assertions.
  std::string text;
  std::vector<std::string> flags;
  bool isCxx = false;
  std::vector<Function> functions;
  /// The file's outermost declarations.
  std::vector<Span> declarations;
  /// By the names that the spec uses.
  std::map<std::string, Global> globals;
  /// By `Function::identity`, including the functions of its headers.
  std::map<std::string, std::vector<Call>> calls;
  std::vector<Diagnostic> diagnostics;
  std::vector<std::unique_ptr<SourceType>> types;
};

} // namespace tacit::annotate
