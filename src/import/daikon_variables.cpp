#include "import/daikon_variables.h"

#include "import/input_limits.h"
#include "import/names.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace tacit::import {
namespace {

using model::Comparability;
using model::kNone;
using Variables = std::vector<MergedVariable>;
using Declarations = std::span<const Declaration* const>;

/// Classes for what a trace calls comparable with all.
enum ReservedClass : std::uint8_t {
  kPlain,
  kTruths,
  kCharacters,
  kClassNames,
  kTexts,
  kReservedClasses
};

/// A name that the declarations give different types is a variable for each.
auto variableKey(const Variable& variable) {
  return std::tuple(std::string_view(variable.name), variable.representation, variable.isArray);
}

/// `return` must never be left out, nor a variable before the one that it is reached through.
std::ptrdiff_t nestingOf(const Variable& variable) {
  if (variable.isParameter || variable.name == "return") return -1;
  return std::ranges::count_if(variable.name,
                               [](char c) { return c == '.' || c == '>' || c == '['; });
}

MergedVariables collectVariables(Declarations declarations) {
  std::vector<const Variable*> all;
  std::map<decltype(variableKey({})), std::uint32_t> indices;
  for (const Declaration* declaration : declarations) {
    if (declaration == nullptr) continue;
    for (const Variable& variable : declaration->variables) {
      if (indices.emplace(variableKey(variable), kNone).second) all.push_back(&variable);
    }
  }
  if (all.size() > kMaxRecordedVariables) {
    std::multimap<std::ptrdiff_t, const Variable*> byNesting;
    for (const Variable* variable : all) byNesting.emplace(nestingOf(*variable), variable);
    all.resize(kMaxRecordedVariables);
    auto next = byNesting.begin();
    for (const Variable*& kept : all) kept = (next++)->second;
  }
  MergedVariables result{.omitted = indices.size() - all.size()};
  for (const Variable* variable : all) {
    indices[variableKey(*variable)] = result.recorded.size();
    result.recorded.push_back(
        {.declared = variable, .positions = std::vector(declarations.size(), kNone)});
  }
  for (std::size_t d = 0; d < declarations.size(); ++d) {
    if (declarations[d] == nullptr) continue;
    for (std::uint32_t v = 0; v < declarations[d]->variables.size(); ++v) {
      const std::uint32_t index = indices[variableKey(declarations[d]->variables[v])];
      if (index != kNone) result.recorded[index].positions[d] = v;
    }
  }
  return result;
}

model::Type typeOf(const Variable& variable) {
  using TypeKind = model::Type::Kind;

  switch (variable.representation) {
  case Representation::Boolean: return {.kind = TypeKind::Bool, .bits = 1, .isSigned = false};
  case Representation::Integer: return {.isSigned = !variable.isUnsigned};

  case Representation::Real: return {.kind = TypeKind::Float};
  case Representation::Text:
    if (!variable.isArray) return {.kind = TypeKind::Char, .bits = 8, .isSigned = false};
    break;
  case Representation::Identity: break;
  }
  return {.kind = TypeKind::Pointer, .isSigned = false};
}

/// The name of each variable, less the `::` of a global that nothing hides.
std::vector<std::string> plainNames(const Variables& variables) {
  std::vector<std::string> names;
  NameSet roots;
  const auto rootOf = [](std::string_view name) {
    return name.substr(0, name.find_first_of(".-["));
  };
  for (const MergedVariable& variable : variables) {
    roots.emplace(rootOf(names.emplace_back(unescapeName(variable.declared->name))));
  }
  for (std::string& name : names) {
    const std::string_view root = rootOf(name);
    if (root.size() > 2 && root.starts_with("::") && !roots.contains(root.substr(2)))
      name.erase(0, 2);
  }
  return names;
}

void nameVariables(Variables& variables) {
  const std::vector<std::string> names = plainNames(variables);
  NameSet references;
  for (std::size_t v = 0; v < variables.size(); ++v) {
    const Variable& declared = *variables[v].declared;
    if (declared.representation == Representation::Identity && !declared.isEmbedded &&
        !declared.isArray) {
      references.insert(names[v]);
    }
  }
  // An array has the name of the pointer to it, and takes that of its length.
  UniqueNames arrays;
  UniqueNames others;
  for (std::size_t v = 0; v < variables.size(); ++v) {
    if (!variables[v].declared->isArray) continue;
    variables[v].expr = arrays.claim(daikonExpression(withoutBrackets(names[v]), references));
    others.claim(model::call("len", {variables[v].expr}));
  }
  for (std::size_t v = 0; v < variables.size(); ++v) {
    if (variables[v].declared->isArray) continue;
    variables[v].expr = others.claim(daikonExpression(names[v], references));
  }
}

bool isReachedThrough(std::string_view name, std::string_view owner) {
  return name.size() > owner.size() && name.starts_with(owner) &&
         std::string_view(".-[").find(name[owner.size()]) != std::string_view::npos;
}

void linkOwners(Variables& variables) {
  for (std::uint32_t index = 0; index < variables.size(); ++index) {
    const Variable& owner = *variables[index].declared;
    const bool isWholeArray = owner.isArray && owner.name.find('[') != std::string::npos &&
                              withoutBrackets(owner.name).find('[') == std::string_view::npos;
    if (!owner.isParameter && !isWholeArray) continue;
    for (MergedVariable& variable : variables) {
      if (!isReachedThrough(variable.declared->name, owner.name)) continue;
      if (owner.isParameter && !owner.isSequence()) variable.parameter = index;
      if (isWholeArray && variable.declared->isArray) variable.array = index;
    }
  }
}

/// Each declaration numbers its classes afresh, so they are joined through shared variables.
/// Node `2 * v` stands for variable `v`, and the next for its indices.
std::vector<Comparability> joinClasses(const Variables& variables, Declarations declarations) {
  std::vector<Comparability> classes(2 * variables.size());
  std::iota(classes.begin(), classes.end(), Comparability{kReservedClasses});
  std::vector<bool> numbered(classes.size());
  for (std::size_t d = 0; d < declarations.size(); ++d) {
    std::map<std::int64_t, std::size_t> firstNodes;
    for (std::size_t node = 0; node < classes.size(); ++node) {
      const std::uint32_t position = variables[node / 2].positions[d];
      if (position == kNone) continue;
      const Variable& declared = declarations[d]->variables[position];
      const auto number = node % 2 == 0 ? declared.comparability : declared.indexComparability;
      if (number < 0) continue;
      numbered[node] = true;
      const Comparability from = classes[node];
      const Comparability to = classes[firstNodes.emplace(number, node).first->second];
      if (from != to) std::ranges::replace(classes, from, to);
    }
  }
  for (std::size_t node = 0; node < classes.size(); ++node) {
    if (!numbered[node]) classes[node] = model::kComparableWithAll;
  }
  return classes;
}

/// A trace may call all its variables comparable, but truths and texts are still no numbers.
Comparability classOfUnnumbered(const Variable& variable, Comparability plain) {
  if (variable.representation == Representation::Boolean) return kTruths;
  if (variable.representation != Representation::Text) return plain;
  return variable.isArray ? kTexts : kCharacters;
}

void classifyVariables(Variables& variables, Declarations declarations) {
  const std::vector<Comparability> classes = joinClasses(variables, declarations);
  const auto isOpen = [](Comparability each) { return each == model::kComparableWithAll; };
  const Comparability plain =
      std::ranges::all_of(classes, isOpen) ? kPlain : model::kComparableWithAll;
  for (std::size_t v = 0; v < variables.size(); ++v) {
    MergedVariable& variable = variables[v];
    const Variable& declared = *variable.declared;
    const Comparability own = classes[2 * v];
    const Comparability index = classes[(2 * v) + 1];
    variable.comparability = isOpen(own) ? classOfUnnumbered(declared, plain) : own;
    variable.indexComparability = isOpen(index) ? plain : index;
    if (declared.isClassName && declared.representation == Representation::Text) {
      variable.comparability = declared.isArray ? kTexts : kClassNames;
      variable.indexComparability = model::kComparableWithNone;
    }
  }
}

} // namespace

MergedVariables mergeVariables(Declarations declarations) {
  MergedVariables result = collectVariables(declarations);
  for (MergedVariable& variable : result.recorded) variable.type = typeOf(*variable.declared);
  nameVariables(result.recorded);
  linkOwners(result.recorded);
  classifyVariables(result.recorded, declarations);
  return result;
}

} // namespace tacit::import
