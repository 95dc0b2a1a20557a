#include "instrument/tracer.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "instrument/embedding.h"
#include "wire/trace.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace tacit::instrument {
namespace {

std::set<std::string> readScreenedPoints(const std::string& path) {
  std::set<std::string> ids;
  if (path.empty()) return ids;
  const std::string text = readTextFile(path);
  std::size_t number = 0;
  for (const std::string_view line : splitLines(text)) {
    ++number;
    const std::string_view id = trimmed(line.substr(0, line.find('#')));
    if (id.empty()) continue;
    if (!model::isValueSiteId(id))
      throw SourceError(path, number, line, 0,
                        "expected a point such as 'store 2 of ring_push'; write the list with "
                        "'tacit localize --select FILE'");
    ids.emplace(id);
  }
  return ids;
}

wire::SiteUse useOf(const model::Site& site) {
  if (site.kind == model::Site::Kind::Branch) return wire::SiteUse::Fork;
  if (site.isStep()) return wire::SiteUse::Step;
  if (!site.hasValue()) return wire::SiteUse::Mark;
  return site.holdsReals() ? wire::SiteUse::Real : wire::SiteUse::Value;
}

Instruction* startOf(BasicBlock& block) {
  return &*(block.isEntryBlock() ? block.getFirstNonPHIOrDbgOrAlloca()
                                 : block.getFirstInsertionPt());
}

/// Where the site's value can first be had. Null for a call that shares its way on with others.
Instruction* earliestProbeOf(const PlannedSite& planned) {
  if (planned.at == nullptr) return startOf(*llvm::cast<BasicBlock>(planned.operand));
  if (planned.operand != planned.at) return planned.at;
  auto* invoke = dyn_cast<llvm::InvokeInst>(planned.at);
  if (invoke == nullptr) return planned.at->getNextNode();
  BasicBlock& next = *invoke->getNormalDest();
  return next.getUniquePredecessor() != nullptr ? startOf(next) : nullptr;
}

/// Whether a probe may wait from `from` until `to`: both are in one block, with no call of the
/// program's in between.
bool mayWait(const Instruction* from, const Instruction* to) {
  for (; from != nullptr && from != to; from = from->getNextNode())
    if (isa<CallBase>(from) && !isCheck(*from)) return false;
  return from == to;
}

} // namespace

/// Sites that follow each other share one test of the module's flag and one call.
class Tracer::Prober {
public:
  Prober(Tracer& tracer, std::span<const PlannedSite> sites, Function& code)
      : tracer_(tracer), sites_(sites), code_(code), firstSite_(tracer.table_.sites.size()) {}

  void run(std::uint32_t serial) {
    const bool skipsEntry = isEntryImplied();
    std::vector<std::size_t> marked;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      const model::Site& site = sites_[i].site;
      if (tracer_.facts_.options.pathsOnly && !site.hasValue())
        marked.push_back(i);
      else if (site.kind != model::Site::Kind::Branch || site.index == 0)
        addToBatch(i);
    }
    // A split leaves the start of a block in place, so its own sites still come first.
    for (const Batch& batch : batches_) emit(batch);
    for (const std::size_t i : marked)
      if (!skipsEntry || sites_[i].site.kind != model::Site::Kind::Entry)
        addMarker(i, sites_[i].site.isStep() ? serial++ : 0);
  }

private:
  struct Batch {
    std::size_t first;
    std::size_t count;
    Instruction* before;
  };

  void addToBatch(std::size_t index) {
    Instruction* before = earliestProbeOf(sites_[index]);
    if (before == nullptr) return;
    // A mark or a case must not wait for an access that may crash.
    if (!batches_.empty() && batches_.back().first + batches_.back().count == index &&
        sites_[index].at != nullptr && sites_[index - 1].site.hasValue() &&
        mayWait(batches_.back().before, before)) {
      ++batches_.back().count;
      batches_.back().before = before;
    } else {
      batches_.push_back({index, 1, before});
    }
    mostValues_ = std::max(mostValues_, batches_.back().count);
  }

  void emit(const Batch& batch) {
    const PlannedSite& first = sites_[batch.first];
    Instruction* before = first.at == nullptr ? earliestProbeOf(first) : batch.before;
    ProbeBuilder test(before);
    if (values_ == nullptr)
      values_ = newLocal(test, llvm::ArrayType::get(test.getInt64Ty(), mostValues_));
    llvm::GlobalVariable& record = tracer_.record();
    Value* wants =
        test.CreateLoad(test.getInt8Ty(), test.offset(&record, offsetof(wire::TraceRecord, wants)));
    ProbeBuilder builder(llvm::SplitBlockAndInsertIfThen(
        test.CreateIsNotNull(wants), before, false,
        llvm::MDBuilder(code_.getContext()).createUnlikelyBranchWeights()));
    for (std::size_t i = 0; i < batch.count; ++i) {
      const PlannedSite& planned = sites_[batch.first + i];
      if (planned.at == nullptr) continue;
      auto* branch = dyn_cast<llvm::BranchInst>(planned.at);
      Value* word = branch != nullptr
                        ? builder.CreateZExt(branch->getCondition(), builder.getInt64Ty())
                        : wordOfSite(builder, planned);
      builder.CreateStore(word, wordAddress(builder, values_, i));
    }
    tracer_.runtime_.call(builder, "trace",
                          {&record, builder.getInt32(firstSite_ + batch.first),
                           builder.getInt32(batch.count), values_});
  }

  /// A function whose first call or return comes after a step is known to have run by that step.
  bool isEntryImplied() const {
    for (const BasicBlock* block = &code_.getEntryBlock(); block != nullptr;
         block = block->getSingleSuccessor()) {
      if (!mayWait(&block->front(), block->getTerminator())) return false;
      if (isa<llvm::BranchInst, llvm::SwitchInst>(block->getTerminator()) &&
          block->getTerminator()->getNumSuccessors() > 1)
        return !isCheck(*block->getTerminator());
      if (!block->isEntryBlock() && block->getSinglePredecessor() == nullptr) return false;
    }
    return false;
  }

  void addMarker(std::size_t index, std::uint32_t serial) {
    const PlannedSite& planned = sites_[index];
    auto* block = dyn_cast_or_null<BasicBlock>(planned.operand);
    if (block == nullptr) {
      const unsigned successor = 1 - planned.site.index;
      block = llvm::SplitCriticalEdge(planned.at, successor);
      if (block == nullptr) block = planned.at->getSuccessor(successor);
    }
    ProbeBuilder builder(startOf(*block));
    llvm::SmallVector<Value*, 2> arguments = {builder.getInt32(firstSite_ + index)};
    if (planned.site.isStep()) arguments.push_back(builder.getInt32(wire::stepCode(serial)));
    const StringRef name = planned.site.isStep() ? kStepMarker : kEntryMarker;
    auto* call = llvm::cast<CallBase>(
        tracer_.runtime_.call(builder, name.drop_front(StringRef("__tacit_").size()), arguments));
    Function& marker = *call->getCalledFunction();
    marker.setOnlyAccessesInaccessibleMemory();
    marker.setWillReturn();
    marker.setNoSync();
    marker.addFnAttr(llvm::Attribute::NoCallback);
    call->addFnAttr(llvm::Attribute::get(code_.getContext(), "call-inline-cost", "0"));
  }

  Tracer& tracer_;
  std::span<const PlannedSite> sites_;
  Function& code_;
  std::size_t firstSite_;
  std::vector<Batch> batches_;
  std::size_t mostValues_ = 0;
  Value* values_ = nullptr;
};

Tracer::Tracer(llvm::Module& module, ModuleFacts& facts, Runtime& runtime)
    : module_(module), facts_(facts), runtime_(runtime),
      screened_(readScreenedPoints(facts.options.screenedPoints)) {}

FunctionSites Tracer::plan(const Function& original, Function& code) const {
  FunctionSites plan = findSites(facts_, original, code);
  if (facts_.options.pathsOnly)
    std::erase_if(plan.sites, [&](const PlannedSite& planned) {
      return planned.site.hasValue() &&
             !screened_.contains(model::idOf(planned.site, plan.function));
    });
  return plan;
}

void Tracer::addProbes(FunctionSites plan, Function& code) {
  const std::string path = pathOf(plan.file);
  // Every copy of an inline function has the same codes, whichever of them runs.
  Prober(*this, plan.sites, code).run(stableHash(path + '\n' + plan.function.symbol));
  const auto known = std::ranges::find(table_.files, path, &model::SourceFile::path);
  plan.function.file = known - table_.files.begin();
  if (known == table_.files.end()) table_.files.push_back(sourceFileOf(*plan.file));
  for (PlannedSite& planned : plan.sites) {
    planned.site.function = table_.functions.size();
    table_.sites.push_back(std::move(planned.site));
  }
  table_.functions.push_back(std::move(plan.function));
}

llvm::GlobalVariable& Tracer::record() {
  if (record_ != nullptr) return *record_;
  llvm::IRBuilder<> types(module_.getContext());
  auto* type = llvm::StructType::get(types.getInt32Ty(), types.getInt32Ty(), types.getInt32Ty(),
                                     types.getInt8Ty(), types.getInt8Ty(), types.getInt64Ty(),
                                     types.getInt64Ty(), types.getPtrTy(), types.getPtrTy());
  record_ = addGlobal(module_, llvm::Constant::getNullValue(type), kTraceRecordName, false);
  return *record_;
}

void Tracer::embed() {
  if (table_.sites.empty()) return;
  ByteWriter out;
  model::encode(out, table_);
  std::string uses;
  for (const model::Site& site : table_.sites) uses += static_cast<char>(useOf(site));
  const auto text = [&](StringRef bytes, StringRef name) {
    return addGlobal(module_,
                     llvm::ConstantDataArray::getString(module_.getContext(), bytes, false), name,
                     true);
  };
  llvm::IRBuilder<> constants(module_.getContext());
  record().setInitializer(llvm::ConstantStruct::getAnon(
      {constants.getInt32(wire::kTraceVersion), constants.getInt32(table_.sites.size()),
       constants.getInt32(0), constants.getInt8(0),
       constants.getInt8(facts_.options.pathsOnly ? 1 : 0),
       constants.getInt64(stableHash(out.bytes())), constants.getInt64(out.bytes().size()),
       text(out.bytes(), "__tacit_sites"), text(uses, "__tacit_site_uses")}));
  // The lowering finds it by name, and reads its count of sites.
  llvm::appendToCompilerUsed(module_, {&record()});
  addConstructor(module_, runtime_, "__tacit_trace_constructor", "trace_register", record());
}

} // namespace tacit::instrument
