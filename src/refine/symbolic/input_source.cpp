// Writes an input as statements for the test file, whose macros refine/test_file.cpp defines.
#include "base/hash.h"
#include "base/text.h"
#include "instrument/source_names.h"
#include "model/syntax.h"
#include "refine/symbolic/input_layout.h"

#include <fmt/core.h>

#include <cmath>

namespace tacit::symbolic {
namespace {

using Field = InputLayout::Field;

std::string realLiteral(const APInt& bits) {
  const bool isSingle = bits.getBitWidth() == 32;
  const double value = isSingle ? bits.bitsToFloat() : bits.bitsToDouble();
  if (std::isnan(value)) return "__builtin_nan(\"\")";
  if (std::isinf(value)) return value < 0 ? "-__builtin_inf()" : "__builtin_inf()";
  const std::string digits =
      isSingle ? fmt::format("{}", bits.bitsToFloat()) : fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") +
         (isSingle ? "f" : "");
}

/// As a person reads it, or as a compiler does anywhere in the file.
std::string literalOf(const Field& field, bool isForCompiler) {
  const model::Type type =
      field.leaf ? *instrument::scalarOf(field.leaf->type) : model::Type{.isSigned = false};
  if (type.isPointer()) return isForCompiler ? "0" : "NULL";
  if (type.isFloat()) return realLiteral(field.value);
  const APInt value = field.value.trunc(std::min(64U, field.value.getBitWidth()));
  if (!isForCompiler)
    return model::print(model::literalOf(
        type.isSigned ? Int{value.getSExtValue()} : Int{value.getZExtValue()}, type));
  if (type.isSigned && value.getBitWidth() == 64 && value.isMinSignedValue()) return "INT64_MIN";
  return llvm::toString(value, 10, type.isSigned) +
         (!type.isSigned && value.getActiveBits() > 31 ? "u" : "");
}

const DIType* withoutConst(const DIType* type) {
  while (type != nullptr && type->getName().empty() && type != instrument::bare(type))
    type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
  return type;
}

class Speller {
public:
  Speller(const InputLayout& layout, World& world, const EntryCall& call)
      : layout_(layout), world_(world), call_(call),
        isCxx_(instrument::isCxx(*call.routine.original().getSubprogram())) {}

  void spell(refine::Input& input);

private:
  /// How the code gets at an object: as a variable, or by a pointer to it.
  struct Handle {
    std::string code;
    std::string shown;
    bool isPointer = false;
    /// Whether its fields can be named in the test file.
    bool isTyped = true;
  };

  std::string declare(const EntryCall::Parameter& parameter, const InputLayout::Block& block);
  void nameGlobal(ObjectId id);
  void fill(const InputLayout::Block& block);
  bool fillAsString(const InputLayout::Block& block);
  void point(const Handle& pointer, const Field& field);
  Handle placeOf(ObjectId id, const Field& field) const;
  std::string newBlock(ObjectId id) const;
  std::string callOf(std::vector<std::string> arguments) const;
  void add(const std::string& statement) { source_ += "  " + statement + '\n'; }

  const InputLayout& layout_;
  World& world_;
  const EntryCall& call_;
  bool isCxx_;
  std::map<ObjectId, Handle> handles_;
  std::string source_;
  std::vector<std::string> summary_;
};

std::string Speller::newBlock(ObjectId id) const {
  const auto block =
      llvm::find_if(layout_.blocks, [&](const auto& each) { return each.object == id; });
  return fmt::format("tacit_block({}, {})", -block->first, block->end);
}

/// Gives the argument.
std::string Speller::declare(const EntryCall::Parameter& parameter,
                             const InputLayout::Block& block) {
  const Variable& variable = *parameter.variable;
  const std::string shown = variable.name.empty()
                                ? fmt::format("argument_{}", variable.declaration->getArg())
                                : variable.name;
  std::string name = variable.isThis() ? "tacit_this" : shown;
  const DIType* type = withoutConst(variable.type);
  const bool isReference = instrument::isReference(type);
  if (instrument::scalarOf(type) && !isPointerType(type)) {
    const Field field = block.fields.empty() ? Field{.value = APInt(32, 0)} : block.fields[0];
    summary_.push_back(shown + " = " + literalOf(field, false));
    // The cast picks the right overload, and makes an enumerator.
    return (isCxx_ ? '(' + instrument::declarationOf(type, "", true) + ')' : "") +
           literalOf(field, true);
  }
  if (isPointerType(type) && !isReference) {
    add(instrument::declarationOf(type, name, isCxx_) + " = 0;");
    handles_[parameter.object] = {name, shown};
    return name;
  }
  add(instrument::declarationOf(isReference ? instrument::pointeeOf(type) : type,
                                instrument::asArray(instrument::pointeeOf(type)) ? "(*" + name + ')'
                                                                                 : '*' + name,
                                isCxx_) +
      " = 0;");
  const bool hasTarget = isReference && !block.fields.empty() && block.fields[0].target;
  const ObjectId held = hasTarget ? block.fields[0].target->first : parameter.object;
  if (handles_.contains(held)) {
    point({name, '&' + shown}, block.fields[0]);
  } else {
    add(fmt::format("SET({}, {});", name, newBlock(held)));
    handles_[held] = {"(*" + name + ')', shown};
  }
  const bool isMoved =
      instrument::bare(type)->getTag() == llvm::dwarf::DW_TAG_rvalue_reference_type;
  return (isMoved ? '(' + instrument::declarationOf(type, "", true) + ")*" : "*") + name;
}

void Speller::nameGlobal(ObjectId id) {
  const auto& global = *llvm::cast<llvm::GlobalVariable>(world_[id].origin);
  const std::string name = instrument::globalName(global);
  const llvm::DIGlobalVariable* declaration = instrument::declarationOf(global);
  const bool isHere = global.getParent() == call_.routine.original().getParent() &&
                      declaration != nullptr &&
                      !llvm::isa_and_nonnull<llvm::DILocalScope>(declaration->getScope());
  const bool isHidden =
      llvm::any_of(call_.parameters, [&](const auto& each) { return each.variable->name == name; });
  if (isHere && !name.empty() && !isHidden) {
    handles_[id] = {name, name};
    return;
  }
  const std::string alias =
      fmt::format("tacit_global_{}", stableHash(global.getName()) % 100000000);
  if (global.hasLocalLinkage()) {
    add("// " + harmless(name) +
        " is static, and out of this file's reach; a stand-in takes its values.");
    add(fmt::format("static char {}[{}];", alias, world_[id].size->number()));
  } else {
    add(fmt::format("extern char {}[] __asm__({});", alias, quotedForC(global.getName().str())));
  }
  handles_[id] = {alias, name, /*isPointer=*/false, /*isTyped=*/false};
}

Speller::Handle Speller::placeOf(ObjectId id, const Field& field) const {
  const Handle& handle = handles_.at(id);
  const auto named = [&](const std::string& base) {
    const Leaf& leaf = *field.leaf;
    if (!handle.isPointer && leaf.element == 0) return base + leaf.path;
    if (leaf.element == 0 && leaf.path.starts_with('.')) return base + "->" + leaf.path.substr(1);
    return fmt::format("{}[{}]{}", handle.isPointer ? base : "(&" + base + ')', leaf.element,
                       leaf.path);
  };
  const bool isNamed = field.leaf && handle.isTyped && field.leaf->library == nullptr;
  const auto scalar = field.leaf ? instrument::scalarOf(field.leaf->type) : std::nullopt;
  std::string type = model::integerTypeName(field.value.getBitWidth(), scalar && scalar->isSigned);
  if (field.target || (scalar && scalar->isPointer())) type = "char *";
  if (scalar && scalar->isFloat()) type = scalar->bits == 32 ? "float" : "double";
  const std::string raw =
      fmt::format("AT({}, {}{}, {})", type, handle.isPointer ? "" : "&", handle.code, field.offset);
  return {isNamed ? named(handle.code) : raw,
          field.leaf ? named(handle.shown)
                     : fmt::format("byte {} of {}", field.offset, handle.shown),
          /*isPointer=*/true, isNamed};
}

void Speller::point(const Handle& pointer, const Field& field) {
  const auto [id, offset] = *field.target;
  const auto [target, isNew] = handles_.try_emplace(id, pointer);
  if (isNew) add(fmt::format("SET({}, {});", pointer.code, newBlock(id)));
  if (isNew && offset == 0) return;
  const Handle home = target->second;
  const std::string start = (home.isPointer ? "" : "&") + home.code;
  add(fmt::format("SET({}, (char *){} + {});", pointer.code, start, offset));
  const std::string distance = offset == 0 ? "" : fmt::format(" + {} bytes", offset);
  if (!isNew)
    summary_.push_back(
        fmt::format("{} = {}{}{}", pointer.shown, home.isPointer ? "" : "&", home.shown, distance));
  else
    target->second = {fmt::format("((char *){} - {})", start, offset),
                      fmt::format("({} - {} bytes)", home.shown, offset),
                      /*isPointer=*/true, /*isTyped=*/false};
}

bool Speller::fillAsString(const InputLayout::Block& block) {
  constexpr std::int64_t kLongest = 256;
  const Object& object = world_[block.object];
  const Handle& handle = handles_.at(block.object);
  if (!handle.isPointer || instrument::sizeOf(object.type) != 1 ||
      instrument::asRecord(object.type) != nullptr || isBoolType(object.type) ||
      block.fields.empty() || block.fields.front().offset < 0 ||
      block.fields.back().offset >= kLongest ||
      llvm::any_of(block.fields, [](const Field& field) { return field.target.has_value(); }))
    return false;
  std::string bytes(block.fields.back().offset + 1, '\0');
  for (const Field& field : block.fields)
    bytes[field.offset] = static_cast<char>(field.value.getZExtValue());
  while (bytes.ends_with('\0')) bytes.pop_back();
  add(fmt::format("memcpy((void *){}, {}, {});", handle.code, quotedForC(bytes), bytes.size()));
  summary_.push_back(handle.shown + " = " + quotedForC(bytes));
  return true;
}

void Speller::fill(const InputLayout::Block& block) {
  if (world_[block.object].kind == Object::Kind::Global) nameGlobal(block.object);
  if (!handles_.contains(block.object) || fillAsString(block)) return;
  for (const Field& field : block.fields) {
    const Handle place = placeOf(block.object, field);
    if (field.target) {
      point(place, field);
      continue;
    }
    if (!field.value.isZero() || world_[block.object].kind == Object::Kind::Global)
      add(fmt::format("SET({}, {});", place.code, literalOf(field, true)));
    if (field.leaf || !field.value.isZero())
      summary_.push_back(place.shown + " = " + literalOf(field, false));
  }
}

std::string Speller::callOf(std::vector<std::string> arguments) const {
  const std::string& name = call_.routine.name();
  if (call_.parameters.empty() || !call_.parameters[0].variable->isThis())
    return (name == "main" ? "tacit_main" : name) + '(' + joined(arguments, ", ") + ");";
  arguments.erase(arguments.begin());
  const DIType* owner = instrument::bare(instrument::pointeeOf(call_.parameters[0].variable->type));
  const llvm::StringRef method = call_.routine.original().getSubprogram()->getName();
  const bool constructs = instrument::withoutTemplateArguments(method) ==
                          instrument::withoutTemplateArguments(owner->getName());
  return (constructs ? "new (tacit_this) " + instrument::recordName(owner)
                     : "tacit_this->" + method.str()) +
         '(' + joined(arguments, ", ") + ");";
}

void Speller::spell(refine::Input& input) {
  std::vector<std::string> arguments;
  for (const auto& [parameter, block] : llvm::zip(call_.parameters, layout_.blocks))
    arguments.push_back(declare(parameter, block));
  for (const InputLayout::Block& block : layout_.blocks) fill(block);
  add(callOf(std::move(arguments)));
  input.source = source_;
  input.summary = joined(summary_, ", ");
}

} // namespace

void spell(const InputLayout& layout, World& world, const EntryCall& call, refine::Input& input) {
  Speller(layout, world, call).spell(input);
}

} // namespace tacit::symbolic
