// What an instruction reads, writes and calls, by the names of the source.
#pragma once

#include "instrument/subject.h"
#include "model/sites.h"

namespace tacit::instrument {

/// `n`, `count` for `r->count`, `items[]` for `r->items[i]` and for `*r->items`. May be empty.
std::string placeName(Value* address, ModuleFacts& module);
/// Empty for a call through a pointer.
std::string calleeName(const CallBase& call, ModuleFacts& module);

/// Reading such a variable tells nothing that storing to it has not.
bool isPlainLocal(const Value* address);
/// Whether it is where a function with several `return`s keeps its result.
bool isReturnSlot(Value* address);
/// A value that goes through the return slot counts as returned where it is stored.
bool returnsDirectly(llvm::ReturnInst& exit);
bool isCallInSource(const CallBase& call);

/// Adds those that `mentions` lacks.
void noteMentions(Instruction& instruction, ModuleFacts& module,
                  std::vector<model::Mention>& mentions);

} // namespace tacit::instrument
