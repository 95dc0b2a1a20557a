#include "refine/symbolic/routine.h"

#include "instrument/clone.h"
#include "instrument/describe.h"
#include "instrument/eligibility.h"
#include "instrument/prepare.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace tacit::symbolic {
namespace {

/// The pass numbers functions that read the same, such as two lambdas.
unsigned twinsBefore(const llvm::Function& function, const instrument::ModuleFacts& facts) {
  const llvm::DISubprogram& source = *function.getSubprogram();
  unsigned count = 0;
  for (const llvm::Function& other : *function.getParent()) {
    if (&other == &function) break;
    const llvm::DISubprogram* twin = other.getSubprogram();
    if (twin != nullptr && twin->getName() == source.getName() &&
        instrument::isWanted(other, facts) &&
        facts.names.signatureOf(*twin, {}) == facts.names.signatureOf(source, {}))
      ++count;
  }
  return count;
}

} // namespace

bool isBody(const llvm::Function& function) { return function.getName().ends_with(".tacit"); }

Routine::Routine(llvm::Function& function, instrument::ModuleFacts& facts,
                 const instrument::SpecNames& names)
    : original_(function), body_(instrument::cloneFunction(function)), names_(names),
      name_(function.getSubprogram() != nullptr ? facts.names.nameOf(*function.getSubprogram())
                                                : function.getName().str()) {
  instrument::splitPrologue(body_);
  instrument::expandLibraryCalls(body_, facts.library);
  instrument::separateEdges(body_);
  if (instrument::isWanted(function, facts) && !instrument::obstacleIn(function)) {
    subject_ = std::make_unique<instrument::Subject>(facts, function, body_);
    describePoints();
  } else {
    regions_ = std::make_unique<instrument::Regions>(body_);
  }
  number(subject_ ? subject_->regions : *regions_);
}

Routine::~Routine() = default;

void Routine::describePoints() {
  model::Point heading = instrument::headingOf(*subject_);
  if (const unsigned twins = twinsBefore(original_, subject_->module))
    heading.signature += " #" + std::to_string(twins + 1);
  for (instrument::Draft& draft :
       instrument::describe(*subject_, heading, !original_.callsFunctionThatReturnsTwice())) {
    const Region* region = draft.region->kind == Region::Kind::Loop ? draft.region : nullptr;
    addInternals(draft, region);
    points_.emplace(region, std::move(draft.point));
  }
}

void Routine::addInternals(instrument::Draft& draft, const Region* region) {
  for (const instrument::Node& node : draft.nodes) {
    for (const instrument::Step& step : node.steps) {
      // A store's column is read again at the end, by which time it may have changed.
      if (!step.column || !step.capture.read || step.capture.reread != instrument::Reread::Never)
        continue;
      for (llvm::Instruction* site : step.capture.sites) {
        instrument::ProbeBuilder builder(site);
        captures_[site].emplace_back(internals_.size(), step.capture.read(builder));
      }
      internals_.push_back({region, *step.column, step.capture.shift});
    }
  }
}

void Routine::number(const instrument::Regions& regions) {
  for (const llvm::Argument& argument : body_.args()) slots_.try_emplace(&argument, slots_.size());
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&body_)) {
    Block described{.order = blocks_.size() + 1};
    const Region* region = &regions.root();
    for (const Region* inner = nullptr; (inner = regions.within(*region, block)) != region;) {
      described.cycles.push_back(region = inner);
      cycleOrders_.try_emplace(inner, described.order);
    }
    blocks_[block] = described;
    for (const llvm::Instruction& instruction : *block)
      slots_.try_emplace(&instruction, slots_.size());
  }
}

const instrument::Variables* Routine::variables() const {
  return subject_ ? &subject_->variables : nullptr;
}

const model::Point* Routine::pointOf(const Region* region) const {
  const auto found = points_.find(region);
  return found == points_.end() ? nullptr : &found->second;
}

const Routine::Captures* Routine::capturesAt(const llvm::Instruction* site) const {
  const auto found = captures_.find(site);
  return found == captures_.end() ? nullptr : &found->second;
}

} // namespace tacit::symbolic
