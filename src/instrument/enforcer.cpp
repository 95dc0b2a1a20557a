#include "instrument/enforcer.h"

#include "base/text.h"
#include "instrument/check_function.h"
#include "instrument/clone.h"
#include "instrument/describe.h"
#include "instrument/eligibility.h"
#include "instrument/prepare.h"
#include "instrument/probes.h"
#include "spec/match.h"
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
  model::Point pointOf(Function& function);
  void enforce(Function& function, const model::Point& point, std::span<const SpecLine> lines);
  void list(const spec::Line& line, const model::Point& point, const std::string& reason);
  void listLoops(const model::Point& point, std::span<const SpecLine> lines);
  void addStarter();
  void writeList() const;

  llvm::Module& module_;
  spec::Spec spec_;
  ModuleFacts facts_;
  SpecNames names_;
  Runtime runtime_;
  llvm::StringMap<unsigned> identities_;
  std::set<std::pair<std::uint32_t, std::string>> leftOut_;
};

/// The function as `tacit learn` saw it, which tells what types it is an operation of.
model::Point Enforcer::pointOf(Function& function) {
  Function& clone = cloneFunction(function);
  splitPrologue(clone);
  expandLibraryCalls(clone, facts_.library);
  separateEdges(clone);
  Subject subject(facts_, function, clone);
  model::Point heading = headingOf(subject);
  if (const unsigned count = ++identities_[heading.identity()]; count > 1)
    heading.signature += " #" + std::to_string(count);
  model::Point point =
      describe(subject, heading, !function.callsFunctionThatReturnsTwice()).back().point;
  eraseClone(clone);
  return point;
}

void Enforcer::list(const spec::Line& line, const model::Point& point, const std::string& reason) {
  leftOut_.emplace(line.source.line, "not enforced in " + point.name + ": " + reason);
}

void Enforcer::listLoops(const model::Point& point, std::span<const SpecLine> lines) {
  const auto isOwner = [&](const spec::Subject& loop) {
    return (spec::currentName(spec_, loop.name) == point.name &&
            StringRef(point.file).ends_with(loop.file)) ||
           llvm::any_of(lines, [&](const SpecLine& line) {
             const spec::Subject& owner = line.entry->subject;
             return std::tie(owner.name, owner.file) == std::tie(loop.name, loop.file);
           });
  };
  for (const spec::Entry& entry : spec_.entries) {
    if (entry.subject.kind != model::Contract::Kind::Loop || !isOwner(entry.subject)) continue;
    for (const spec::Line& line : entry.lines)
      if (line.origin != spec::Line::Origin::Rejected) list(line, point, "it is about a loop");
  }
}

void Enforcer::enforce(Function& function, const model::Point& point,
                       std::span<const SpecLine> lines) {
  if (!facts_.options.leftOutList.empty()) listLoops(point, lines);
  if (lines.empty()) return;
  for (const auto& [line, reason] :
       addChecks({spec_, facts_, names_, runtime_}, function, point, lines))
    list(*line, point, reason);
  std::string fault;
  if (llvm::raw_string_ostream out(fault); llvm::verifyFunction(function, &out))
    throw Error("the checks of " + point.name + " came out wrong, which is a bug in Tacit (" +
                StringRef(fault).split('\n').first.str() + "); pass it over with --tacit-skip");
}

void Enforcer::addStarter() {
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(module_.getContext()), false);
  Function* starter = Function::createWithDefaultAttr(type, llvm::GlobalValue::InternalLinkage, 0,
                                                      kStarterName, &module_);
  BasicBlock* body = BasicBlock::Create(module_.getContext(), "", starter);
  ProbeBuilder builder(llvm::ReturnInst::Create(module_.getContext(), body));
  runtime_.call(builder, "start_enforcing", {});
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
  std::vector<Function*> functions;
  std::vector<model::Point> points;
  for (Function* function : all) {
    if (!isWanted(*function, facts_) || obstacleIn(*function)) continue;
    functions.push_back(function);
    points.push_back(pointOf(*function));
  }
  const auto lines = linesOf(spec_, points);
  for (const auto& [function, point, own] : llvm::zip(functions, points, lines))
    enforce(*function, point, own);
  for (Function* function : all) reportFrees(runtime_, *function);
  addStarter();
  writeList();
}

} // namespace

void enforceSpec(llvm::Module& module, const Options& options) {
  if (llvm::Triple(module.getTargetTriple()).getArch() != llvm::Triple::x86_64)
    throw Error("--tacit-enforce works only on x86-64; use tacit check or tacit annotate");
  if (module.getFunction(kStarterName) == nullptr) Enforcer(module, options).run();
}

} // namespace tacit::instrument
