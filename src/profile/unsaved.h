// A note in the profile's folder of how many finished runs a writer has not saved yet. A writer
// that is killed leaves its note behind, so that the loss can be told.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace tacit::profile {

class UnsavedRuns {
public:
  explicit UnsavedRuns(std::filesystem::path folder) : folder_(std::move(folder)) {}
  UnsavedRuns(const UnsavedRuns&) = delete;
  UnsavedRuns& operator=(const UnsavedRuns&) = delete;
  ~UnsavedRuns();

  /// Costs one small write. A folder that cannot take it will refuse the runs too, and say why.
  void set(std::uint64_t runs);

private:
  std::filesystem::path folder_;
  std::filesystem::path file_;
  /// Holds a lock, which tells that the writer lives.
  int descriptor_ = -1;
};

enum class Notes : std::uint8_t { Keep, Remove };

/// A line for the user, if writers that were killed lost any finished runs.
std::optional<std::string> lossOfKilledWriters(const std::filesystem::path& folder, Notes notes);

} // namespace tacit::profile
