// A function that returns its callee's result need not repeat the callee's postconditions.
#pragma once

#include "model/contract.h"

#include <set>
#include <span>

namespace tacit::infer {

std::set<std::string> calleesOf(const model::Point& point);

void suppressDelegated(std::span<model::Contract> contracts);

} // namespace tacit::infer
