#include "instrument/instrumenter.h"

#include "base/error.h"
#include "instrument/bitcode_copy.h"
#include "instrument/clone.h"
#include "instrument/describe.h"
#include "instrument/eligibility.h"
#include "instrument/embedding.h"
#include "instrument/enforcer.h"
#include "instrument/event_probes.h"
#include "instrument/fault_injection.h"
#include "instrument/prepare.h"
#include "instrument/probes.h"
#include "instrument/spec_columns.h"
#include "instrument/tracer.h"
#include "model/validate.h"
#include "spec/text.h"

#include <llvm/IR/Verifier.h>

namespace tacit::instrument {
namespace {

class Instrumenter {
public:
  Instrumenter(llvm::Module& module, const Options& options)
      : module_(module), facts_(module, options), runtime_(module),
        tracer_(module, facts_, runtime_) {
    if (!options.recordedSpec.empty())
      recorded_ = std::make_unique<RecordedSpec>(RecordedSpec{
          spec::readSpecWithDetails(options.recordedSpec), SpecNames(module, facts_.types)});
  }

  void run();

private:
  void instrument(Function& original);
  void traceInPlace(Function& function);
  std::vector<model::Point> probe(const Function& original, Function& clone);
  model::Point distinctHeading(const Subject& subject);
  void list(const Function& function, std::uint32_t line, std::string reason);
  void listTangles(const Subject& subject);
  void noteSource(const llvm::DIFile* file);

  llvm::Module& module_;
  ModuleFacts facts_;
  Runtime runtime_;
  Tracer tracer_;
  EventProbes events_{module_, facts_, runtime_};
  std::unique_ptr<RecordedSpec> recorded_;
  model::Module description_;
  std::vector<Probed> probed_;
  llvm::StringMap<unsigned> identities_;
};

void Instrumenter::list(const Function& function, std::uint32_t line, std::string reason) {
  const llvm::DISubprogram& source = *function.getSubprogram();
  description_.skipped.push_back({facts_.names.nameOf(source), pathOf(source.getFile()),
                                  line != 0 ? line : source.getLine(), std::move(reason)});
}

void Instrumenter::noteSource(const llvm::DIFile* file) {
  const std::string path = pathOf(file);
  if (file == nullptr ||
      std::ranges::count(description_.sources, path, &model::SourceFile::path) != 0)
    return;
  description_.sources.push_back(sourceFileOf(*file));
}

/// Two lambdas, or two versions of a function for different processors, may read the same.
model::Point Instrumenter::distinctHeading(const Subject& subject) {
  model::Point heading = headingOf(subject);
  if (const unsigned count = ++identities_[heading.identity()]; count > 1)
    heading.signature += " #" + std::to_string(count);
  return heading;
}

void Instrumenter::listTangles(const Subject& subject) {
  std::set<std::uint32_t> lines;
  for (const Region* region : subject.regions.insideOut())
    if (region->kind == Region::Kind::Tangle) lines.insert(region->line());
  if (lines.empty()) return;
  const std::string which =
      lines.size() == 1 ? "a loop is" : std::to_string(lines.size()) + " loops are";
  list(subject.original, *lines.begin(), which + " not looked into, having more than one way in");
}

/// Gives the function's point and then those of its loops. Throws `Error` for a flaw in them.
std::vector<model::Point> Instrumenter::probe(const Function& original, Function& clone) {
  splitPrologue(clone);
  expandLibraryCalls(clone, facts_.library);
  separateEdges(clone);
  FunctionSites sites = tracer_.plan(original, clone);
  Subject subject(facts_, original, clone);
  const model::Point heading = distinctHeading(subject);
  const bool jumpsBack = original.callsFunctionThatReturnsTwice();
  std::deque<Draft> drafts = describe(subject, heading, /*withBody=*/!jumpsBack, recorded_.get());
  if (frameWordsOf(drafts) > wire::kMaxFrameWords)
    drafts = describe(subject, heading, /*withBody=*/false, recorded_.get());
  if (!drafts.back().hasBody)
    list(original, 0,
         std::string("only its entry and exit are seen: ") +
             (jumpsBack ? "it calls setjmp or vfork" : "its paths are too long"));
  listTangles(subject);

  for (const Draft& draft : drafts) model::validate(draft.point);
  addProbes(runtime_, drafts, description_.points.size());
  tracer_.addProbes(std::move(sites), clone);
  std::vector<model::Point> points(drafts.size());
  for (Draft& draft : drafts) points[draft.point.ordinal] = std::move(draft.point);
  return points;
}

void Instrumenter::traceInPlace(Function& function) {
  // A resolver may run before the thread's storage exists.
  if (llvm::any_of(function.users(), llvm::IsaPred<llvm::GlobalIFunc>)) return;
  separateEdges(function);
  tracer_.addProbes(tracer_.plan(function, function), function);
  noteSource(function.getSubprogram()->getFile());
}

void Instrumenter::instrument(Function& original) {
  if (const auto obstacle = obstacleIn(original)) {
    list(original, 0, *obstacle);
    return;
  }
  if (facts_.options.pathsOnly) return traceInPlace(original);
  Function& clone = cloneFunction(original);
  const EventPlan plan = planEvents(clone);
  try {
    std::vector<model::Point> points = probe(original, clone);
    reportFrees(runtime_, clone);
    events_.add(original, clone, plan);
    finishClone(clone, facts_.options.debugInfo);
    std::string fault;
    if (llvm::raw_string_ostream out(fault); llvm::verifyFunction(clone, &out))
      throw Error(StringRef(fault).split('\n').first.str());
    probed_.push_back({&original, &clone, static_cast<std::uint32_t>(description_.points.size())});
    for (model::Point& point : points)
      description_.points.push_back(std::make_shared<const model::Point>(std::move(point)));
    noteSource(original.getSubprogram()->getFile());
  } catch (const Error& error) {
    eraseClone(clone);
    list(original, 0,
         std::string("its probes came out wrong, which is a bug in Tacit: ") + error.what());
  }
}

void Instrumenter::run() {
  const auto plain = llvm::to_vector(llvm::make_pointer_range(module_));
  for (Function* function : plain)
    if (isWanted(*function, facts_)) instrument(*function);
  // Even a function that has a clone may run its plain code while its caller is probed.
  for (Function* function : plain) {
    if (facts_.options.pathsOnly) break;
    reportFrees(runtime_, *function);
    if (!probed_.empty()) events_.addToLibraryCode(*function);
  }
  tracer_.embed();
  if (description_.sources.empty() && description_.skipped.empty()) return;
  description_.name = pathOf((*module_.debug_compile_units_begin())->getFile());
  embed(module_, runtime_, description_, probed_);
  events_.embed();
}

} // namespace

void instrumentModule(llvm::Module& module, const Options& options) {
  if (module.debug_compile_units().empty()) return;
  const auto instrument = [&] {
    if (!options.enforcedSpec.empty()) enforceSpec(module, options);
    if ((options.enforcedSpec.empty() || options.pathsOnly) && !isInstrumented(module))
      Instrumenter(module, options).run();
  };
  try {
    BitcodeCopy copy(module, options);
    options.injects ? addInjection(module, options, instrument) : instrument();
    copy.embed();
  } catch (const SourceError& mistake) {
    module.getContext().emitError(std::string(mistake.what()) + '\n' + mistake.excerpt());
  } catch (const Error& error) {
    module.getContext().emitError(error.what());
  }
  if (options.debugInfo == Options::DebugInfo::None) llvm::StripDebugInfo(module);
  if (options.debugInfo == Options::DebugInfo::Lines) llvm::stripNonLineTableDebugInfo(module);
}

} // namespace tacit::instrument
