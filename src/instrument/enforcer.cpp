#include "instrument/enforcer.h"

#include "base/text.h"
#include "instrument/check_trial.h"
#include "instrument/clone.h"
#include "instrument/eligibility.h"
#include "instrument/hardening.h"
#include "instrument/probes.h"
#include "spec/text.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace tacit::instrument {
namespace {

constexpr StringRef kStarterName = "__tacit_enforcing_constructor";

class Enforcer {
public:
  Enforcer(llvm::Module& module, const Options& options)
      : module_(module), spec_(spec::readSpec(options.enforcedSpec)), facts_(module, options),
        names_(module, facts_.types), runtime_(module) {}

  void run();

private:
  struct Task {
    Function* function = nullptr;
    std::vector<PointLines> points;
    std::unique_ptr<Interior> interior;
  };

  Enforcement enforcement() { return {spec_, facts_, names_, runtime_}; }
  std::vector<model::Point> pointsOf(Function& function);
  std::vector<Task> plan(llvm::ArrayRef<Function*> functions);
  void enforce(const Task& task);
  void leaveOut(const SpecLine& line, const std::string& message);
  void addStarter();
  void writeList() const;

  llvm::Module& module_;
  spec::Spec spec_;
  ModuleFacts facts_;
  SpecNames names_;
  Runtime runtime_;
  llvm::StringMap<unsigned> identities_;
  std::set<std::pair<std::uint32_t, std::string>> leftOut_;
  /// By the line of the spec.
  std::map<std::uint32_t, std::string> warnings_;
};

/// The function and its loops as `tacit learn` saw them, by ordinal.
std::vector<model::Point> Enforcer::pointsOf(Function& function) {
  Function& clone = cloneFunction(function);
  std::vector<model::Point> points = Interior(facts_, function, clone).points();
  eraseClone(clone);
  if (const unsigned count = ++identities_[points.front().identity()]; count > 1)
    for (model::Point& point : points) point.signature += " #" + std::to_string(count);
  return points;
}

/// Only the functions that have lines.
std::vector<Enforcer::Task> Enforcer::plan(llvm::ArrayRef<Function*> functions) {
  std::vector<Function*> wanted;
  std::vector<model::Point> points;
  for (Function* function : functions) {
    if (!isWanted(*function, facts_) || obstacleIn(*function)) continue;
    wanted.push_back(function);
    llvm::append_range(points, pointsOf(*function));
  }
  auto lines = linesOf(spec_, points);
  std::vector<Task> tasks;
  for (const auto& [point, own] : llvm::zip(points, lines)) {
    if (point.ordinal == 0) tasks.push_back({.function = wanted[tasks.size()]});
    if (!(point.ordinal == 0 ? facts_.options.checksFunctions : facts_.options.checksLoops))
      own.clear();
    tasks.back().points.push_back({std::move(point), std::move(own)});
  }
  // A check that cannot fail in the source still can when a bit flips.
  if (!spec_.hardening.redundant && !facts_.options.hardens)
    for (Task& task : tasks) dropProvedChecks(enforcement(), *task.function, task.points);
  std::erase_if(tasks, [](const Task& task) {
    return llvm::all_of(task.points, [](const PointLines& each) { return each.lines.empty(); });
  });
  for (Task& task : tasks)
    task.interior = interiorFor(facts_, *task.function, *task.function, task.points);
  return tasks;
}

/// Whoever wrote a line counts on it. This is no diagnostic of clang's, which -Werror would make
/// fatal.
void Enforcer::leaveOut(const SpecLine& line, const std::string& message) {
  const spec::Source& source = line.line->source;
  leftOut_.emplace(source.line, message);
  if (line.line->origin != spec::Line::Origin::Written || warnings_.contains(source.line)) return;
  const bool isMisspelt = message.find('\'' + line.unknownName + '\'') != std::string::npos;
  const SourceError warning =
      spec::mistakeAt(spec_, source, isMisspelt ? line.unknownName : "",
                      "warning: " + message + (isMisspelt ? line.hint : ""));
  warnings_[source.line] = harmless(warning.what()) + '\n' + warning.excerpt();
}

void Enforcer::enforce(const Task& task) {
  const std::string& name = task.points.front().point.name;
  for (const auto& [line, reason] :
       addChecks(enforcement(), *task.function, *task.function, task.points, task.interior.get())
           .leftOut)
    leaveOut(*line, ("not enforced in " + name + ": ").append(reason));
  std::string fault;
  if (llvm::raw_string_ostream out(fault); llvm::verifyFunction(*task.function, &out))
    throw Error("the checks of " + name + " came out wrong, which is a bug in Tacit (" +
                StringRef(fault).split('\n').first.str() + "); pass it over with --tacit-skip");
}

void Enforcer::addStarter() {
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(module_.getContext()), false);
  Function* starter = Function::createWithDefaultAttr(type, llvm::GlobalValue::InternalLinkage, 0,
                                                      kStarterName, &module_);
  BasicBlock* body = BasicBlock::Create(module_.getContext(), "", starter);
  ProbeBuilder builder(llvm::ReturnInst::Create(module_.getContext(), body));
  runtime_.call(builder, "start_enforcing", {});
  startHardening(builder, runtime_);
  llvm::appendToGlobalCtors(module_, starter, /*Priority=*/1);
}

/// In one write, since other compilers may be adding to the file.
void Enforcer::writeList() const {
  const std::string& path = facts_.options.leftOutList;
  if (path.empty()) return;
  std::string text;
  for (const auto& [line, reason] : leftOut_)
    text += harmless(spec_.path + ':' + std::to_string(line) + ": " + reason) + '\n';
  std::error_code failure;
  llvm::raw_fd_ostream out(path, failure, llvm::sys::fs::OF_Append);
  if (!failure) {
    out.SetUnbuffered();
    failure = (out << text, out.error());
    out.clear_error();
  }
  if (failure)
    throw Error("cannot write " + harmless(path) + ": " + failure.message() +
                "; give --tacit-left-out another file");
}

void Enforcer::run() {
  const auto all = llvm::to_vector(llvm::make_pointer_range(module_));
  for (const Task& task : plan(all)) enforce(task);
  // Another file's checks may need to know of this one's frees.
  const auto isChecked = [](const spec::Line& it) {
    return it.origin != spec::Line::Origin::Rejected;
  };
  if (llvm::any_of(spec_.entries,
                   [&](const auto& it) { return llvm::any_of(it.lines, isChecked); }))
    for (Function* function : all) reportFrees(runtime_, *function);
  harden(module_, spec_, facts_, runtime_);
  addStarter();
  writeList();
  for (const auto& [line, text] : warnings_) llvm::errs() << text;
}

} // namespace

void enforceSpec(llvm::Module& module, const Options& options) {
  if (llvm::Triple(module.getTargetTriple()).getArch() != llvm::Triple::x86_64)
    throw Error("--tacit-enforce works only on x86-64; use tacit check or tacit annotate");
  if (module.getFunction(kStarterName) == nullptr) Enforcer(module, options).run();
}

} // namespace tacit::instrument
