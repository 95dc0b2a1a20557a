#include "model/encoding.h"

#include "base/error.h"
#include "base/hash.h"
#include "model/validate.h"

#include <concepts>
#include <type_traits>

namespace tacit::model {
namespace {

constexpr unsigned kDeepestEncodedExpr = 4096;

template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

// One list of fields per record serves writing and reading. Their order is the stored format.
void fields(auto& io, Is<Enumerator> auto& v) { io(v.name, v.value); }
void fields(auto& io, Is<Type> auto& v) {
  io(v.kind, v.bits, v.isSigned, v.pointeeSize, v.enumerators);
}
void fields(auto& io, Is<AliasClass> auto& v) { io(v.scalar, v.object); }
void fields(auto& io, Is<Assign> auto& v) { io(v.slot, v.value); }
void fields(auto& io, Is<Load> auto& v) { io(v.slot, v.place, v.alias, v.column); }
void fields(auto& io, Is<Store> auto& v) { io(v.place, v.value, v.alias, v.column); }
void fields(auto& io, Is<Opaque> auto& v) { io(v.slot, v.column, v.inputs, v.writes, v.callee); }
void fields(auto& io, Is<Select> auto& v) { io(v.slot, v.condition, v.ifTrue, v.ifFalse, v.bit); }
void fields(auto& io, Is<Block> auto& v) {
  io(v.statements, v.end, v.value, v.successors, v.cases, v.bit, v.line);
}
void fields(auto& io, Is<Column> auto& v) {
  io(v.time, v.meaning, v.type, v.comparability, v.absentBit, v.slot, v.alias, v.explanation);
}
void fields(auto& io, Is<Sequence> auto& v) {
  io(v.kind, v.object, v.field, v.length, v.absentBit, v.element, v.width, v.elementComparability,
     v.indexComparability, v.atExit, v.written);
}
void fields(auto& io, Is<TypeView> auto& v) {
  io(v.type, v.file, v.line, v.bases, v.object, v.onEntry, v.onExit);
}
void fields(auto& io, Is<Point> auto& v) {
  io(v.kind, v.name, v.signature, v.file, v.line, v.ordinal, v.parameters, v.byValue, v.imported);
  io(v.columns, v.fixedColumns, v.sequences, v.views, v.polynomialColumns);
  io(v.keyWords, v.flagBits, v.blocks, v.slots);
}
void fields(auto& io, Is<SourceFile> auto& v) { io(v.path, v.checksum); }
void fields(auto& io, Is<Skipped> auto& v) { io(v.name, v.file, v.line, v.reason); }
void fields(auto& io, Is<Module> auto& v) { io(v.name, v.sources, v.points, v.skipped); }

class Encoder {
public:
  explicit Encoder(ByteWriter& out) : out_(out) {}
  void operator()(const auto&... values) { (put(values), ...); }

private:
  void put(const std::string& text) { out_.text(text); }
  void put(Int value) { out_.integer(value); }
  void put(std::int32_t value) { out_.integer(value); }
  /// Shifted so that the common `kNone` takes one byte.
  void put(std::uint32_t value) { out_.number(value + 1U); }
  void put(const Expr& expr) { encode(out_, expr); }

  void put(const Statement& statement) {
    out_.number(statement.index());
    std::visit(*this, statement);
  }

  template <typename T>
  void put(const std::vector<T>& items) {
    out_.number(items.size());
    for (const T& item : items) put(item);
  }

  template <typename T>
  void put(const std::shared_ptr<const T>& item) {
    put(item != nullptr);
    if (item) put(*item);
  }

  template <typename T>
  void put(const T& value) {
    if constexpr (std::is_class_v<T>)
      fields(*this, value);
    else
      out_.number(static_cast<std::uint8_t>(value));
  }

  ByteWriter& out_;
};

class Decoder {
public:
  explicit Decoder(ByteReader& in) : in_(in) {}
  void operator()(auto&... values) { (get(values), ...); }

private:
  void get(std::string& text) { text = in_.text(); }
  void get(Int& value) { value = in_.integer(); }
  void get(std::int32_t& value) { value = static_cast<std::int32_t>(in_.integer()); }
  void get(std::uint32_t& value) { value = static_cast<std::uint32_t>(in_.number(kNone)) - 1U; }
  void get(bool& value) { value = in_.number(1) != 0; }
  void get(Expr& expr) { expr = decodeExpr(in_); }

  void get(Statement& statement) {
    switch (in_.number(std::variant_size_v<Statement> - 1)) {
    case 0: get(statement.emplace<0>()); break;
    case 1: get(statement.emplace<1>()); break;
    case 2: get(statement.emplace<2>()); break;
    case 3: get(statement.emplace<3>()); break;
    default: get(statement.emplace<4>()); break;
    }
  }

  template <typename T>
  void get(std::vector<T>& items) {
    for (std::size_t left = in_.count(); left > 0; --left) get(items.emplace_back());
  }

  template <typename T>
  void get(std::shared_ptr<const T>& item) {
    if (in_.number(1) == 0) return;
    auto made = std::make_shared<T>();
    get(*made);
    item = std::move(made);
  }

  template <typename T>
  void get(T& value) {
    if constexpr (std::is_class_v<T>)
      fields(*this, value);
    else
      value = static_cast<T>(in_.number(UINT8_MAX));
  }

  ByteReader& in_;
};

bool hasValue(Op op) { return op == Op::Integer || op == Op::Float || op == Op::Slot; }

bool hasText(Op op) {
  return op == Op::Integer || op == Op::String || op == Op::Name || op == Op::Internal ||
         op == Op::Member || op == Op::Cast || op == Op::Call;
}

Expr decodeNested(ByteReader& in, unsigned depth) {
  if (depth > kDeepestEncodedExpr) throw Error("an expression in the data is nested too deeply");
  const auto op = static_cast<Op>(in.number(static_cast<std::uint64_t>(Op::Call)));
  if (op == Op::Unknown) return {};
  const Int value = hasValue(op) ? in.integer() : 0;
  std::string text(hasText(op) ? in.text() : "");
  std::vector<Expr> operands;
  for (std::size_t left = op == Op::Call ? in.count() : operandCount(op); left > 0; --left)
    operands.push_back(decodeNested(in, depth + 1));
  Expr expr(op, std::move(operands), std::move(text), value);
  if (op == Op::Call && !hasRightArguments(expr))
    throw Error("a call in the data has the wrong arguments");
  return expr;
}

} // namespace

void encode(ByteWriter& out, const Expr& expr) {
  out.number(static_cast<std::uint64_t>(expr.op()));
  if (hasValue(expr.op())) out.integer(expr.value());
  if (hasText(expr.op())) out.text(expr.text());
  if (expr.is(Op::Call)) out.number(expr.operands().size());
  for (const Expr& operand : expr.operands()) encode(out, operand);
}

void encode(ByteWriter& out, const Point& point) { Encoder{out}(point); }

std::string encode(const Module& module) {
  ByteWriter out;
  Encoder{out}(module);
  return out.bytes();
}

Expr decodeExpr(ByteReader& in) { return decodeNested(in, 0); }

Point decodePoint(ByteReader& in) {
  Point point;
  Decoder{in}(point);
  validate(point);
  return point;
}

Module decodeModule(std::string_view bytes) {
  ByteReader in(bytes);
  Module module;
  Decoder{in}(module);
  if (!in.atEnd()) throw Error("a module's description is followed by stray bytes");
  for (const PointPtr& point : module.points) {
    if (!point) throw Error("a module's description lacks one of its points");
    validate(*point);
  }
  return module;
}

std::uint64_t fingerprint(const Point& point) {
  ByteWriter out;
  encode(out, point);
  return stableHash(out.bytes());
}

} // namespace tacit::model
