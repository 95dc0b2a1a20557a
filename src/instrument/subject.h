// What is known of the module, and of the function that is being described.
#pragma once

#include "instrument/effects.h"
#include "instrument/options.h"
#include "instrument/source_names.h"
#include "instrument/term.h"
#include "instrument/variables.h"

namespace tacit::instrument {

struct ModuleFacts {
  ModuleFacts(llvm::Module& module, const Options& options)
      : options(options), layout(module.getDataLayout()), types(module),
        aliasing(layout, types, library), effects(module, aliasing, library), names(module) {}

  const Options& options;
  const llvm::DataLayout& layout;
  TypeIndex types;
  Library library;
  Aliasing aliasing;
  EffectIndex effects;
  FunctionNames names;
};

/// A scalar, or the length of a container, at a fixed distance from some address.
struct Cell {
  /// Over source names, not slots.
  Expr meaning;
  model::Type type;
  AliasClass alias;
  Flow flow = kNoFlow;
  std::int64_t bitOffset = 0;
  std::optional<Container> container;
};

/// The program's own access to a cell.
struct Touch {
  /// A global, the storage of a variable in memory, or that of a register variable that points.
  Value* root = nullptr;
  Cell cell;
  const Instruction* access = nullptr;
  bool writes = false;
};

struct Subject {
  /// `clone` must have been prepared.
  Subject(ModuleFacts& module, const Function& original, Function& clone)
      : module(module), original(original), clone(clone), regions(clone),
        variables(clone, module.types), isCxx(instrument::isCxx(*original.getSubprogram())) {}

  Flow flowOf(const Variable& variable) {
    return variable.isResult ? flows.of(Flows::Source::Returned, 0)
                             : flows.of(Flows::Source::Variable, variable.index);
  }
  /// `pointer` is the flow of the address, which stands in where no field or variable is known.
  Flow flowOf(const AliasClass& memory, Flow pointer);
  /// All that the region's code may write, register variables aside.
  const Effects& effectsOf(const Region& region);
  /// The variables that the region's code names, in order of first use.
  llvm::SetVector<const Variable*> variablesIn(const Region& region) const;

  ModuleFacts& module;
  const Function& original;
  Function& clone;
  Regions regions;
  Variables variables;
  bool isCxx;
  Flows flows;
  /// Grows as the points are lifted, so each point has those of its inner loops.
  std::vector<Touch> touches;

private:
  std::map<const Region*, Effects> effects_;
};

inline std::uint32_t lineOf(const Instruction& instruction) {
  return instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0;
}

} // namespace tacit::instrument
