// What a campaign of faults found.
#pragma once

#include "model/site_map.h"

#include <array>
#include <optional>

namespace tacit::inject {

/// Of a fault's run without the detectors, against the fault-free run.
enum class Outcome : std::uint8_t { Silent, Crash, Hang, Masked };
inline constexpr std::array<std::string_view, 4> kOutcomeNames = {"silent", "crash", "hang",
                                                                  "masked"};

inline std::string_view nameOf(Outcome outcome) {
  return kOutcomeNames.at(static_cast<std::size_t>(outcome));
}

struct Detection {
  std::uint32_t detector = 0;
  /// The steps from the fault until it first fired. A step is one basic block.
  std::uint64_t latency = 0;
};

struct Fault {
  /// From 1. With the seed, it decides all the rest.
  std::uint64_t number = 0;
  std::uint32_t run = 0;
  std::uint32_t site = 0;
  std::uint64_t execution = 0;
  /// `list->next->value`.
  std::string victim;
  /// The function whose variable that starts from. Nothing for a global.
  std::optional<std::uint32_t> owner;
  std::uint32_t bit = 0;
  /// Whether it is a local scalar whose address is never taken.
  bool inRegister = false;

  Outcome outcome = Outcome::Masked;
  /// "killed by SIGSEGV". Empty if the run ended as it should.
  std::string ending;
  /// The earliest first. None that also fires in the fault-free run.
  std::vector<Detection> detections;

  bool isHarmful() const { return outcome != Outcome::Masked; }
};

struct Rate {
  std::uint64_t hits = 0;
  std::uint64_t trials = 0;

  void add(bool isHit) {
    hits += isHit ? 1 : 0;
    ++trials;
  }
  /// Nothing without trials.
  std::optional<double> share() const;
  /// Wilson's, at 95%.
  std::pair<double, double> interval() const;
};

struct Tally {
  Rate detected;
  std::optional<std::uint64_t> medianLatency;
};

/// By `Outcome`.
using Tallies = std::array<Tally, kOutcomeNames.size()>;

/// A claim of the spec, or one name of a `steady` line.
struct Detector {
  std::string id;
  /// "ring_push", "loop 2 of ring_push".
  std::string title;
  std::string function;
  std::string file;
  std::string text;
  std::uint32_t specLine = 0;
  /// Empty for a claim.
  std::string steadyName;
  /// The variables and fields in a claim.
  std::vector<std::string> names;

  /// Why `--tacit-enforce` leaves it out somewhere, if it does.
  std::string leftOut;
  /// Whether the optimiser proves it and drops its check, in a build with `--tacit-enforce` alone.
  bool isProvedAway = false;
  /// The share of its point's executions on which its guard holds. Nothing if none was seen.
  std::optional<double> pathCoverage;
  /// From its form: the chance that it fails, where it applies, if a value of it is arbitrary.
  double tightness = 0;
  /// Its work, as a share of the program's.
  double cost = 0;
  /// The fault-free runs in which it fired.
  std::uint64_t falseAlarms = 0;

  /// Of all the harmful faults.
  Rate detected;
  /// Those at which no other detector fired sooner.
  std::uint64_t first = 0;
  /// Of the harmful faults that hit a value that it names while its function was live.
  Rate onOwnValues;
};

struct FunctionTallies {
  std::uint32_t function = 0;
  Tallies outcomes;
};

/// The claims whose path coverage is above `from` and at most `to`.
struct CoverageBand {
  double from = 0;
  double to = 0;
  /// Those that detected a harmful fault.
  Rate detecting;
};

struct Selection {
  double budget = 1;
  double overhead = 1;
  std::vector<std::uint32_t> detectors;
  /// Of the harmful faults that the whole spec detects.
  Rate kept;
};

/// What `--tacit-enforce` alone makes of the same faults.
struct PlainBuild {
  Tallies outcomes;
  double overhead = 1;
};

struct Result {
  std::string specPath;
  /// Whether the detectors are those of a build that has `--tacit-harden` too.
  bool hardens = false;
  std::uint64_t seed = 0;
  std::vector<std::string> runs;
  model::SiteMap sites;
  std::vector<Detector> detectors;
  /// In order.
  std::vector<Fault> faults;

  Tallies outcomes;
  /// If it `hardens`.
  std::optional<PlainBuild> plain;
  /// Of the fault-free runs.
  Rate falseAlarms;
  /// As shares of the program's work: keeping the shadow, which the first check of memory needs,
  /// and watching for frees, which the first claim does.
  double shadowCost = 0;
  double freesCost = 0;
  /// An estimate for all the detectors: 1.5 is half as much again.
  double overhead = 1;
  /// By the function that was running. Those with most undetected silent faults come first.
  std::vector<FunctionTallies> functions;
  std::vector<CoverageBand> bands;
  /// Spearman's, between a claim's path coverage and the harmful faults that it detected.
  std::optional<double> correlation;
  std::optional<Selection> selection;
  /// What was left out, or differs from a build with `--tacit-enforce`.
  std::vector<std::string> notes;
};

} // namespace tacit::inject
