#include "refine/symbolic/program.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "instrument/eligibility.h"
#include "instrument/subject.h"

#include <llvm/Bitcode/BitcodeReader.h>

namespace tacit::symbolic {

struct Program::Unit {
  /// Null for the models.
  const Binary* binary = nullptr;
  unsigned file = 0;
  std::unique_ptr<llvm::Module> module;
  std::unique_ptr<instrument::ModuleFacts> facts;
  std::unique_ptr<instrument::SpecNames> names;
};

namespace {

[[noreturn]] void throwUnreadable(const Binary* binary, llvm::Error error) {
  throw Error("cannot read the bitcode in " +
              (binary != nullptr ? "'" + displayPath(binary->path) + "'" : "Tacit's models") +
              " (" + llvm::toString(std::move(error)) + "); build it again");
}

/// How firmly a module's `global` settles what its name means. Higher wins.
int strengthOf(const llvm::GlobalValue& global, bool isModel) {
  if (global.isDeclaration()) return 0;
  if (global.hasAvailableExternallyLinkage()) return 1;
  if (isModel) return 2;
  return global.isWeakForLinker() ? 3 : 4;
}

/// `push` for `stack.h:Stack::push(int)`, which a symbol for it is sure to contain.
llvm::StringRef lastWordOf(llvm::StringRef name) {
  name = name.split('(').first.split('<').first;
  return name.substr(name.find_last_of(":~ *&") + 1);
}

} // namespace

Program::Program(const std::string& path, const std::string& models)
    : binaries_(binariesOf(path)), models_(readFile(models)) {
  for (const Binary& binary : binaries_)
    for (const Binary::Copy& copy : binary.copies) add(copy.bitcode, &binary, copy.file);
  add(models_, nullptr, 0);
}

Program::~Program() = default;

void Program::add(std::string_view bitcode, const Binary* binary, unsigned file) {
  auto module = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bitcode, ""), context_,
                                           /*ShouldLazyLoadMetadata=*/true);
  if (!module) throwUnreadable(binary, module.takeError());
  units_.push_back(std::make_unique<Unit>(binary, file, std::move(*module)));
  byModule_[units_.back()->module.get()] = units_.back().get();
}

Program::Unit& Program::open(Unit& unit) {
  if (unit.facts) return unit;
  if (llvm::Error error = unit.module->materializeAll())
    throwUnreadable(unit.binary, std::move(error));
  unit.facts = std::make_unique<instrument::ModuleFacts>(*unit.module, options_);
  unit.names = std::make_unique<instrument::SpecNames>(*unit.module, unit.facts->types);
  return unit;
}

bool Program::isModel(const llvm::GlobalValue& global) const {
  return unitOf(global).binary == nullptr;
}

const llvm::GlobalValue& Program::resolve(const llvm::GlobalValue& global) {
  if (const llvm::GlobalValue* known = resolved_.lookup(&global)) return *known;
  const llvm::GlobalValue* best = nullptr;
  std::pair<bool, int> bestRank;
  for (const auto& unit : units_) {
    const llvm::GlobalValue* each = unit->module->getNamedValue(global.getName());
    if (each == nullptr ||
        ((each->hasLocalLinkage() || global.hasLocalLinkage()) && each != &global))
      continue;
    const int strength = strengthOf(*each, unit->binary == nullptr);
    const bool isNear = unit->binary == unitOf(global).binary;
    if (!isNear && strength != 0 && each->hasHiddenVisibility()) continue;
    // A binary that binds its own uses keeps its own definition.
    const std::pair rank(isNear && strength > 2 && global.isDSOLocal(), strength);
    if (best == nullptr || rank > bestRank) std::tie(best, bestRank) = std::pair(each, rank);
  }
  if (!best->isDeclaration()) open(unitOf(*best));
  if (const auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(best))
    if (const auto* target = llvm::dyn_cast<llvm::GlobalObject>(alias->getAliasee())) best = target;
  return *(resolved_[&global] = best);
}

const Routine* Program::routineOf(const llvm::Function& function) {
  // Code without bitcode may override a weak definition.
  if (function.isDeclaration() || function.hasWeakAnyLinkage()) return nullptr;
  Unit& unit = open(unitOf(function));
  return &routines_
              .try_emplace(&function, const_cast<llvm::Function&>(function), *unit.facts,
                           *unit.names)
              .first->second;
}

std::optional<Program::Address> Program::addressOf(const llvm::GlobalValue& global) const {
  const Unit& unit = unitOf(global);
  if (unit.binary == nullptr) return std::nullopt;
  const std::string name = llvm::GlobalValue::dropLLVMManglingEscape(global.getName()).str();
  const bool isCopy = llvm::isa<llvm::Function>(global) && global.isDiscardableIfUnused();
  const std::string symbol = isCopy ? name + ".tacit" : name;
  if (const auto own = unit.binary->addressIn(unit.file, symbol)) return Address{unit.binary, *own};
  if (!isCopy && !global.hasLocalLinkage())
    for (const Binary& binary : binaries_)
      if (&binary == unit.binary || (global.hasDefaultVisibility() && !global.isDSOLocal()))
        if (const auto shared = binary.addressIn(0, symbol)) return Address{&binary, *shared};
  if (const auto only = unit.binary->addressOfOnly(symbol)) return Address{unit.binary, *only};
  return std::nullopt;
}

std::vector<llvm::Function*> Program::functionsNamed(const std::string& name, bool looksEverywhere,
                                                     std::vector<std::string>& others) {
  const auto mayMatch = [&](const llvm::Function& function) {
    return !function.isDeclaration() && function.getName().contains(lastWordOf(name));
  };
  std::vector<llvm::Function*> found;
  for (const auto& unit : units_) {
    if (unit->binary == nullptr || !(looksEverywhere || llvm::any_of(*unit->module, mayMatch)))
      continue;
    const instrument::ModuleFacts& facts = *open(*unit).facts;
    for (llvm::Function& function : *unit->module) {
      if (isBody(function) || !instrument::isWanted(function, facts)) continue;
      const std::string own = facts.names.nameOf(*function.getSubprogram());
      others.push_back(own);
      const auto [before, after] = llvm::StringRef(name).rsplit(':' + own);
      const bool isInFile =
          before != name && after.empty() &&
          llvm::StringRef(instrument::pathOf(function.getSubprogram()->getFile()))
              .ends_with(before.starts_with("/") ? before.str() : '/' + before.str());
      if (own == name || function.getName() == name || isInFile) found.push_back(&function);
    }
  }
  return found;
}

const Routine& Program::entryNamed(const std::string& name) {
  std::vector<std::string> others;
  std::vector<llvm::Function*> found = functionsNamed(name, /*looksEverywhere=*/false, others);
  if (found.empty()) found = functionsNamed(name, /*looksEverywhere=*/true, others);
  if (found.empty())
    throw Error("there is no function '" + name + "' in the code that tacit-cc compiled for '" +
                displayPath(binaries_.front().path) + "'" + suggestion(name, others));

  // Each file that includes a header has its own copy of the functions there.
  std::map<std::string, const llvm::Function*> distinct;
  for (const llvm::Function* function : found) {
    const llvm::DISubprogram& source = *function->getSubprogram();
    const std::string file = displayPath(instrument::pathOf(source.getFile()));
    const bool isMangled = function->getName().starts_with("_Z") && !function->hasLocalLinkage();
    const llvm::Function*& chosen =
        distinct[isMangled ? function->getName().str() : file + ':' + function->getName().str()];
    if (chosen == nullptr || !addressOf(*chosen)) chosen = function;
  }
  if (distinct.size() > 1) {
    std::vector<std::string> choices;
    for (const auto& [key, function] : distinct) {
      const std::string signature =
          unitOf(*function).facts->names.signatureOf(*function->getSubprogram(), {});
      const bool isMangled = function->getName().starts_with("_Z");
      choices.push_back((isMangled ? function->getName().str() : key) + " (" + signature + ")");
    }
    throw Error("'" + name + "' names several functions; give one of " + joined(choices, ", "));
  }
  const llvm::Function& function = *distinct.begin()->second;
  const Routine* routine = routineOf(function);
  if (routine == nullptr) throw Error("'" + name + "' is weak, so other code may take its place");
  if (const auto obstacle = instrument::obstacleIn(function))
    throw Error("'" + name + "' cannot be the entry, because " + *obstacle);
  if (!addressOf(function))
    throw Error("'" + name +
                "' is not in the linked program; it was skipped, or dropped as unused");
  return *routine;
}

bool Program::hasConstructors() const {
  return llvm::any_of(units_, [](const auto& unit) {
    const llvm::Function* initializer = unit->module->getFunction("LLVMFuzzerInitialize");
    return initializer != nullptr || unit->module->getNamedGlobal("llvm.global_ctors") != nullptr;
  });
}

std::string Program::otherCaller(const Routine& routine, const Routine& entry) {
  // A static namesake of the entry is no way in, so the entry goes by more than its symbol.
  std::set<std::string> closed{instrument::pathOf(entry.original().getSubprogram()->getFile()) +
                               entry.original().getName().str()};
  return otherCaller(routine.original(), closed);
}

/// Goes by names, so it also counts the callers of copies and namesakes in other files.
std::string Program::otherCaller(const llvm::Function& function, std::set<std::string>& closed) {
  const llvm::DISubprogram* source = function.getSubprogram();
  if (source == nullptr) return "generated code";
  if (!closed.insert(instrument::pathOf(source->getFile()) + function.getName().str()).second)
    return {};
  bool isCalled = false;
  for (const auto& unit : units_) {
    const llvm::Function* namesake = unit->module->getFunction(function.getName());
    if (namesake == nullptr) continue;
    open(*unit);
    for (const llvm::Use& use : namesake->uses()) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      if (call == nullptr || !call->isCallee(&use))
        return "a pointer to " + source->getName().str();
      if (isBody(*call->getFunction())) continue;
      isCalled = true;
      if (std::string other = otherCaller(*call->getFunction(), closed); !other.empty())
        return other;
    }
  }
  return isCalled ? "" : source->getName().str();
}

} // namespace tacit::symbolic
