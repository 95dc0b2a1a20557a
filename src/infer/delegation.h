// A function need not repeat what a callee promises of the result that it passes on, or of `*this`.
#pragma once

#include "model/contract.h"

#include <set>
#include <span>

namespace tacit::infer {

/// The name by which a body knows a function: `push` for `ns::Stack::push`.
std::string calledName(const std::string& qualified);

std::set<std::string> calleesOf(const model::Point& point);

void suppressDelegated(std::span<model::Contract> contracts);

} // namespace tacit::infer
