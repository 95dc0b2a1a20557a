// The engine that `tacit refine` loads.
#include "instrument/source_names.h"
#include "refine/symbolic/study.h"

namespace tacit::symbolic {
namespace {

/// Most lines that break at all do so within a few iterations.
constexpr unsigned kFirstLoopBound = 4;

class SymbolicEngine final : public refine::Engine {
public:
  SymbolicEngine(const refine::Target& target, const refine::Budget& budget,
                 const std::string& models)
      : program_(target.program, models),
        subject_{program_, program_.entryNamed(target.entry), target, budget, target.assumptions},
        study_(std::make_unique<Study>(
            subject_,
            Depth{.loopBound = std::min(kFirstLoopBound, target.loopBound), .isFirst = true})) {
    subject_.reached.insert(&subject_.entry);
  }

  refine::Entry entry() const override {
    const model::Point& point = *subject_.entry.pointOf(nullptr);
    const llvm::DISubprogram& source = *subject_.entry.original().getSubprogram();
    return {point.name,
            point.signature,
            point.file,
            point.line,
            instrument::pathOf(source.getUnit()->getFile()),
            instrument::isCxx(source),
            program_.isLibrary()};
  }

  bool reaches(const model::Contract& contract) const override {
    return llvm::any_of(subject_.reached, [&](const Routine* routine) {
      return llvm::any_of(routine->points(),
                          [&](const auto& each) { return isAbout(contract, each.second); });
    });
  }

  void assume(std::span<const refine::Candidate> lines) override {
    const Observation entry{.frame = std::make_shared<Frame>(Frame{.routine = &subject_.entry})};
    for (const refine::Candidate& candidate : lines) {
      for (const model::Invariant& line : linesAt(candidate, entry)) {
        const Expr claim =
            line.when
                ? model::binary(model::Op::Or, model::unary(model::Op::Not, *line.when), line.holds)
                : line.holds;
        if (!llvm::is_contained(subject_.assumptions, claim) && study_->canAssume(claim))
          subject_.assumptions.push_back(claim);
      }
    }
  }

  std::vector<refine::Input> explore() override {
    return study_->explore(!std::exchange(hasSearched_, true));
  }

  std::vector<refine::Answer> check(std::span<const refine::Candidate> lines,
                                    std::span<const refine::Candidate> lemmas) override {
    return study_->check(lines, lemmas);
  }

  std::vector<refine::Input> findFaults(std::span<const refine::Candidate> preconditions) override {
    return study_->findFaults(preconditions);
  }

  bool deepen() override {
    const std::optional<Depth> depth = study_->nextDepth();
    if (depth) study_ = std::make_unique<Study>(subject_, *depth);
    return depth.has_value();
  }

private:
  Program program_;
  Subject subject_;
  std::unique_ptr<Study> study_;
  bool hasSearched_ = false;
};

} // namespace
} // namespace tacit::symbolic

extern "C" [[gnu::visibility("default")]] tacit::refine::Engine*
tacitMakeEngine(const tacit::refine::Target& target, const tacit::refine::Budget& budget,
                const std::string& models) {
  return new tacit::symbolic::SymbolicEngine(target, budget, models);
}
