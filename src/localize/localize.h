// From a profile to the likely causes of its failing runs.
#pragma once

#include "localize/result.h"
#include "localize/screener.h"
#include "localize/test_code.h"

#include <filesystem>

namespace tacit::localize {

/// Whose contracts are inferred, which takes most of the time.
enum class Invariants : std::uint8_t { None, OfSuspects, All };

struct Options {
  Method method = Method::Combined;
  /// For `Method::Spectrum`, and for the branches.
  Formula formula = Formula::Ochiai;
  /// How many lines get their evidence, and how many paths and branches are listed.
  std::size_t top = 10;
  Scope scope;
  /// Those whose violations count. By default, the trusted ones of each point.
  std::optional<Screeners> screeners;
  Invariants invariants = Invariants::OfSuspects;
  /// `FILE:LINE` of a known fault, or empty.
  std::string fault;
  bool withClues = false;
};

/// Throws `Error`, with what to do, if the profile lacks paths, a failing run or a passing one.
Result localize(const std::filesystem::path& profile, const Options& options = {});

struct Spectra {
  /// A row for each run, with its outcome and then 0 or 1 for each line and each outcome of a
  /// condition that any run reached.
  std::string csv;
  std::vector<std::string> notes;
};

Spectra spectraOf(const std::filesystem::path& profile, const Scope& scope);

} // namespace tacit::localize
