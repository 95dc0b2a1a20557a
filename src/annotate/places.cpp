// The translator's half that finds variables, fields and elements, and knows when to leave them be.
#include "annotate/translator.h"

#include <ranges>

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

using Shape = SourceType::Kind;

Term objectTerm(std::string code, const SourceType* type,
                Term::Origin origin = Term::Origin::Memory) {
  return {.kind = Term::Kind::Object, .code = std::move(code), .type = type, .origin = origin};
}

void pointAt(Term& term, const SourceType* target) {
  term.kind = Term::Kind::Pointer;
  term.type = target;
  term.stride = target->is(Shape::Void) ? 1 : target->size;
}

Term integerIn(const Term& object, unsigned bits) {
  const SourceType& type = *object.type;
  Term term = sizedTerm(object.code, type.isBool ? 1 : bits, type.isSigned);
  term.present = object.present;
  if (type.is(Shape::Enum) || (bits >= 32 && bits != type.size * 8))
    term.kind = Term::Kind::Nominal;
  if (type.is(Shape::Enum)) term.type = &type;
  return term;
}

/// What is under any number of field accesses.
const Expr& outermostObject(const Expr& expr) {
  return expr.is(Op::Member) ? outermostObject(expr[0]) : expr;
}

} // namespace

Term loaded(Term object) {
  if (object.kind != Term::Kind::Object) return object;
  const SourceType& type = *object.type;
  if (type.isVolatile) throw Obstacle("it reads something volatile or atomic");
  switch (type.kind) {
  case Shape::Integer:
  case Shape::Enum: return integerIn(object, type.size * 8);
  case Shape::Float:
    object.kind = Term::Kind::Real;
    if (type.size != sizeof(double)) object.code = "TACIT_AS(double, " + object.code + ')';
    return object;
  case Shape::SmartPointer:
    object.code += ".get()";
    object.origin = Term::Origin::Memory;
    break;
  case Shape::Array:
    object.neverNull = true;
    object.origin = Term::Origin::Result;
    break;
  case Shape::Pointer: break;
  case Shape::Dependent: throw Obstacle("a type depends on the template's arguments");
  default: throw Obstacle("it needs the value or a copy of a whole object");
  }
  pointAt(object, type.target);
  return object;
}

bool Translator::isInParameter(const Expr& expr) const {
  const Expr& root =
      outermostObject(expr.isCall("len") && !expr.operands().empty() ? expr[0] : expr);
  const auto isBound = [&](const auto& each) { return each.first == root.text(); };
  const auto parameter = std::ranges::find(moment_.variables, root.text(), &Variable::name);
  return root.is(Op::Name) && std::ranges::none_of(bound_, isBound) &&
         parameter != moment_.variables.end() && !parameter->isReference;
}

bool Translator::isConstant(const Expr& expr) const {
  const auto parameter =
      std::ranges::find(moment_.variables, outermostObject(expr).text(), &Variable::name);
  return parameter != moment_.variables.end() && parameter->type->isConst;
}

Term Translator::place(const Expr& expr) {
  if (moment_.kind == Moment::Kind::Exit && isInParameter(expr) && !isConstant(expr))
    return earlier(expr);
  switch (expr.op()) {
  case Op::Name: return named(expr.text());
  case Op::Member: return member(expr);
  case Op::Index: return element(expr[0], expr[1]);
  case Op::Deref:
    return expr[0].is(Op::Add) ? element(expr[0][0], expr[0][1]) : pointee(value(expr[0]));
  case Op::AddressOf: {
    if (expr[0].is(Op::Index) && place(expr[0][0]).type != nullptr &&
        !place(expr[0][0]).type->is(Shape::Container))
      return arithmetic(Op::Add, value(expr[0][0]), value(expr[0][1]));
    Term term = place(expr[0]);
    if (term.kind == Term::Kind::Address && term.neverNull && expr[0].is(Op::Name)) return term;
    if (term.kind != Term::Kind::Object) throw Obstacle("it takes the address of a value");
    term.code = "(&" + term.code + ')';
    term.neverNull = true;
    pointAt(term, term.type);
    return term;
  }
  default: return computed(expr);
  }
}

/// The body's braces are not where a constructor starts, nor where a destructor ends.
void Translator::requireWholeFunction() const {
  const Function::Kind kind = setting_.function.kind;
  if (kind == Function::Kind::Constructor && moment_.kind == Moment::Kind::Entry)
    throw Obstacle("the constructor's initialisers run before its body");
  if (kind == Function::Kind::Destructor && moment_.kind == Moment::Kind::Exit)
    throw Obstacle("members are destroyed after the destructor's body");
}

/// What the tests found in such a field was an accident of that build's stack.
void Translator::requireInitialised(const Term& object, const std::string& field) const {
  if (moment_.kind != Moment::Kind::Entry || object.pointer.empty()) return;
  const std::vector<Variable>& parameters = setting_.function.parameters;
  for (const RawArgument& raw : setting_.rawArguments)
    if (raw.position < parameters.size() && parameters[raw.position].name == object.pointer &&
        !raw.set.contains(field))
      throw Obstacle("it reads a field that a caller leaves uninitialised");
}

Term Translator::named(const std::string& name) {
  const Function& function = setting_.function;
  for (const auto& each : std::views::reverse(bound_))
    if (each.first == name) return each.second;
  if (name == "this" && function.self != nullptr) {
    Term self = loaded(objectTerm(name, function.self, Term::Origin::Self));
    self.neverNull = true;
    return self;
  }
  if (name == "return" && moment_.kind == Moment::Kind::Exit &&
      !function.result.type->is(Shape::Void))
    return objectTerm("tacit_return", function.result.type, Term::Origin::Result);
  for (const auto& each : std::views::reverse(moment_.variables)) {
    if (each.name != name || name.empty()) continue;
    if (each.type == nullptr) throw Obstacle("a name is hidden by the loop's own variable");
    if (each.isReference || !each.type->isScalar()) requireWholeFunction();
    return objectTerm(name, each.type,
                      each.isParameter && !each.isReference ? Term::Origin::Parameter
                                                            : Term::Origin::Memory);
  }
  return global(name);
}

Term Translator::global(const std::string& name) const {
  const Function& function = setting_.function;
  const auto found = setting_.outline.globals.find(name);
  if (found == setting_.outline.globals.end() && !function.body.staticLocals.contains(name)) {
    std::vector<std::string> known{"return"};
    for (const auto& each : moment_.variables) known.push_back(each.name);
    throw UnknownName("a name is not in scope there", name, std::move(known));
  }
  if (function.body.staticLocals.contains(name) || found->second.type == nullptr)
    throw Obstacle("a name is not in scope there");
  const Global& global = found->second;
  const bool isDeclared = global.order <= function.order;
  if (global.value) {
    Term term = integerTerm(*global.value);
    if (!isDeclared || global.code.empty()) return term;
    return {.kind = Term::Kind::Nominal,
            .code = global.code,
            .low = term.low,
            .high = term.high,
            .type = global.type};
  }
  if (!isDeclared) throw Obstacle("a name is not in scope there");
  if (!global.privateTo.empty() && !(function.owner + "::").starts_with(global.privateTo + "::"))
    throw Obstacle("it names a private member");
  if (global.isFunction)
    return addressOf({.kind = Term::Kind::Pointer, .code = '&' + global.code, .neverNull = true});
  requireWholeFunction();
  return objectTerm(global.code, global.type);
}

Term Translator::member(const Expr& expr) {
  const Term object = place(expr[0]);
  if (object.kind != Term::Kind::Object) throw Obstacle("it names a field that the type lacks");
  if (object.type->is(Shape::Dependent))
    throw Obstacle("a type depends on the template's arguments");
  const auto field = std::ranges::find(object.type->fields, expr.text(), &Field::name);
  if (field == object.type->fields.end() || field->name.empty()) {
    std::vector<std::string> known;
    std::ranges::transform(object.type->fields, std::back_inserter(known), &Field::name);
    throw UnknownName("it names a field that the type lacks", expr.text(), std::move(known));
  }
  if (object.type->isVolatile || field->type->isVolatile)
    throw Obstacle("it reads something volatile or atomic");
  const bool isInside = (setting_.function.owner + "::").starts_with(field->privateTo + "::");
  if (!field->privateTo.empty() && !isInside && !(field->isProtected && object.pointer == "this"))
    throw Obstacle("it names a private member");
  requireInitialised(object, field->name);
  const bool inUnion =
      field->inUnion || (object.origin == Term::Origin::Union && object.pointer.empty());
  Term term =
      objectTerm((object.pointer.empty() ? object.code + '.' : object.pointer + "->") + field->name,
                 field->type, inUnion ? Term::Origin::Union : Term::Origin::Memory);
  term.present = object.present;
  return field->bits == 0 ? term : integerIn(term, field->bits);
}

Term Translator::element(const Expr& base, const Expr& index) {
  if (base.isCall("old")) throw Obstacle("it needs a copy of an array");
  const Term whole = place(base);
  const Term position = narrowed(value(index));
  const bool isObject = whole.kind == Term::Kind::Object;
  const auto below = [&](const Term& limit) {
    return compared(Op::Ge, position, integerTerm(0)).yes && compared(Op::Lt, position, limit).yes;
  };
  if (isObject && whole.type->is(Shape::Container)) {
    if (whole.type->target->isBool) throw Obstacle("it reads a packed container");
    Term term =
        objectTerm(whole.code + "[TACIT_AS(size_t, " + position.code + ")]", whole.type->target);
    term.present = whole.present && below(sizedTerm(whole.code + ".size()", 64, false));
    return term;
  }
  const Term pointer = loaded(whole);
  Term term = pointee(pointer);
  // An array of one element at the end of a struct is often longer.
  const bool isBounded = isObject && whole.type->count > 1;
  if (!isBounded && !trustsSubscripts_) throw Obstacle("a subscript may be out of range there");
  if (!isBounded && term.type->isListNode() && !bound_.empty()) throw Obstacle("it walks a list");
  term.present =
      term.present && (isBounded ? below(integerTerm(whole.type->count)) : position.present);
  const bool isPlain =
      position.isLiteral || (position.kind <= Term::Kind::Unsigned && position.high > 255);
  term.code = pointer.code + '[' +
              (isPlain ? position.code : "TACIT_AS(long, " + position.code + ')') + ']';
  term.pointer.clear();
  return term;
}

Term Translator::pointee(const Term& pointer) const {
  if (pointer.kind != Term::Kind::Pointer || pointer.type->is(Shape::Void))
    throw Obstacle("it follows a pointer that is cast, computed or from an earlier iteration");
  if (pointer.origin == Term::Origin::Union) throw Obstacle("it follows a pointer in a union");
  requireWholeFunction();
  const Freed& freed = setting_.freed;
  const bool isOfFreedType = freed.types.contains(pointer.type->name);
  const bool mayBeFreed =
      (pointer.origin == Term::Origin::Self && freed.self) ||
      (pointer.origin == Term::Origin::Parameter && isOfFreedType) ||
      (pointer.origin == Term::Origin::Memory && (isOfFreedType || freed.reachable));
  if (mayBeFreed && moment_.kind != Moment::Kind::Entry)
    throw Obstacle("it reads memory that the function may have freed");
  if (moment_.kind == Moment::Kind::LoopHead && bound_.empty() && !pointer.type->isListNode() &&
      setting_.function.body.changedVariables.contains(pointer.code))
    throw Obstacle("a pointer may be past the end there");
  Term term = objectTerm("(*" + pointer.code + ')', pointer.type);
  term.present = truthOf(pointer).yes;
  term.pointer = pointer.code;
  return term;
}

} // namespace tacit::annotate
