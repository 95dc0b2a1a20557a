#pragma once

#include "model/point.h"

#include <mutex>
#include <unordered_map>

namespace tacit::collect {

/// Decoded descriptions by hash, shared by the workers.
class ModuleCache {
public:
  /// Null if it has not been added.
  model::ModulePtr find(std::uint64_t hash) {
    const std::scoped_lock lock(mutex_);
    const auto found = modules_.find(hash);
    return found == modules_.end() ? nullptr : found->second;
  }

  /// Returns the one that is kept, in case another worker was first.
  model::ModulePtr add(std::uint64_t hash, model::Module module) {
    const std::scoped_lock lock(mutex_);
    return modules_.try_emplace(hash, std::make_shared<const model::Module>(std::move(module)))
        .first->second;
  }

private:
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, model::ModulePtr> modules_;
};

} // namespace tacit::collect
