// Adds the probes of `wire/events.h` to the clones of a module.
#pragma once

#include "instrument/event_library.h"
#include "instrument/event_plan.h"
#include "instrument/runtime.h"
#include "instrument/subject.h"
#include "model/event_sites.h"

namespace tacit::instrument {

class EventProbes {
public:
  EventProbes(llvm::Module& module, const ModuleFacts& facts, Runtime& runtime)
      : module_(module), facts_(facts), runtime_(runtime) {}

  /// Comes after the probes for values, which must not see these.
  void add(const Function& original, Function& clone, const EventPlan& plan);
  /// For a function without a clone: the locks and smart pointers of the C++ library.
  void addToLibraryCode(Function& function);
  /// Puts the table in the object file. Comes after the module's own constructor has been added.
  void embed();

private:
  using Site = model::EventSite;

  void startTable();
  Value* addSite(Site site);
  Site entrySiteOf(const Function& function, Site::Trait traits);
  Site siteAt(const CallBase& call, const EventPlan::Call& planned);
  /// Gives the end of a new block before `next`, which runs if events are wanted.
  Instruction* guard(Instruction* next, Value* also = nullptr);
  Value* addEntry(const Function& original, Function& clone, const EventPlan& plan);
  void addCall(CallBase& call, const EventPlan::Call& planned, Value* nextCall);
  Value* addLibraryCall(CallBase& call, Site site, const LibraryEvent& event);
  Value* addEvent(CallBase& call, Instruction* next, const Site& site, Value* handle,
                  Value* result);
  const std::string& pathIn(const llvm::DIFile* file);

  llvm::Module& module_;
  const ModuleFacts& facts_;
  Runtime& runtime_;
  std::vector<Site> sites_;
  llvm::GlobalVariable* record_ = nullptr;
  /// Stands in for the table until its size is known.
  llvm::GlobalVariable* table_ = nullptr;
  llvm::DenseMap<const llvm::DIFile*, std::string> paths_;
  llvm::DenseMap<const Function*, bool> isOwn_;
};

} // namespace tacit::instrument
