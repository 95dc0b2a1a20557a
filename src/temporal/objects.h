// The objects of one process. An address means a new one after each release.
#pragma once

#include "model/events.h"

#include <unordered_map>

namespace tacit::temporal {

class Objects {
public:
  /// Once a process has had this many at once, no new one is followed.
  static constexpr std::size_t kMostAlive = std::size_t{1} << 20U;

  struct Object {
    /// How many objects the process had had before.
    std::uint64_t birth = 0;
    /// Begun by its first event.
    std::optional<std::uint32_t> strand{};
  };

  explicit Objects(model::StepWriter& steps) : steps_(steps) {}

  /// Null, a failure's -1 and the like stand for none.
  static bool isHandle(std::uint64_t word);

  /// Starts one if the handle has none. Null if there are too many.
  Object* at(std::uint64_t handle);
  void addEvent(std::uint64_t handle, Object& object, model::KindId kind, std::uint64_t place);
  void end(std::uint64_t handle);
  void endAll();

  /// For `realloc`, during which another thread may be given the old address.
  std::optional<Object> lift(std::uint64_t handle);
  void settle(std::uint64_t handle, const Object& object);

  std::uint64_t births() const { return births_; }
  bool hasOverflowed() const { return hasOverflowed_; }

private:
  model::StepWriter& steps_;
  std::unordered_map<std::uint64_t, Object> alive_;
  std::uint64_t births_ = 0;
  bool hasOverflowed_ = false;
};

} // namespace tacit::temporal
