// Performs one run at a time under an overlay, and says what came of it.
#pragma once

#include "collect/run.h"
#include "collect/stop_signal.h"
#include "wire/fault.h"

#include <filesystem>
#include <span>

namespace tacit::inject {

/// A signal asked `tacit` to stop. What was finished has been kept.
struct Interrupted {
  int signal = 0;
};

struct Order {
  /// The path that the program loads.
  std::string overlay;
  wire::fault::Mode mode = wire::fault::Mode::Survey;
  std::uint32_t site = 0;
  std::uint64_t execution = 0;
  std::uint64_t seed = 0;
  wire::fault::Aim aim{};

  std::uint64_t stepLimit = UINT64_MAX;
  std::optional<double> seconds;
  std::uint64_t memoryBytes = 0;
  /// How much of the end of the output to keep.
  std::size_t outputBytes = std::size_t{256} << 20U;
};

struct Firing {
  std::string id;
  std::uint64_t step = 0;
  std::uint64_t count = 0;
};

struct Trial {
  /// As `waitpid` gives it.
  int status = 0;
  bool timedOut = false;
  /// Standard output and standard error together.
  std::string output;
  double seconds = 0;

  std::uint32_t adopted = 0;
  std::uint32_t misfits = 0;
  /// A function that ran and keeps no shadow. Empty if its name is not known.
  std::optional<std::string> stranger;
  std::int32_t unfinished = 0;
  std::uint64_t steps = 0;
  std::uint64_t struckAt = 0;
  wire::fault::Aim aim{};
  wire::fault::Victim victim{};
  std::vector<Firing> firings;
  /// After a census: each site that ran, and how often.
  std::vector<std::pair<std::uint32_t, std::uint64_t>> counts;

  /// The signal that ended it, even if a shell has turned that into a status. Otherwise zero.
  int signal() const;
  /// "exit status 3", "killed by SIGSEGV".
  std::string ending() const;
  bool behavesLike(const Trial& other) const;
};

class Station {
public:
  /// Makes `folder`.
  Station(const std::filesystem::path& folder, std::size_t sites, const collect::StopSignal& stop);
  ~Station();
  Station(const Station&) = delete;
  Station& operator=(const Station&) = delete;

  /// Throws `Interrupted`, or `Error` if the run cannot be started.
  Trial perform(const collect::Run& run, const Order& order);

private:
  std::vector<std::string> environmentFor(const collect::Run& run, const Order& order) const;
  void readControl(Trial& trial, const Order& order) const;

  std::filesystem::path folder_;
  /// Sets the variable that leads a process here, and so marks the processes of this station.
  std::string controlSetting_;
  std::size_t sites_;
  const collect::StopSignal& stop_;
  std::size_t bytes_;
  wire::fault::Control* control_;
};

/// Says how the second differs from the first, in a line.
std::string differenceBetween(const Trial& first, const Trial& second);

} // namespace tacit::inject
