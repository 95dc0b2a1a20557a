// A campaign of faults, from the first fault-free run to the rates.
#pragma once

#include "inject/injector.h"

namespace tacit::inject {

/// A program that has been run without faults, and the detectors of a spec. Everything here throws
/// `Error` for bad input and `Interrupted` after a signal.
class Campaign {
public:
  Campaign(Rig& rig, const SpecFile& file, spec::Spec spec, std::uint64_t seed);

  /// Takes up the faults that an earlier call with the same program, spec, runs and seed finished,
  /// unless `fresh`. `resumed` is told how many there are, if any.
  Result run(std::uint64_t faults, bool fresh, const std::function<void(std::size_t)>& resumed);

  /// The one fault of that number.
  Experiment replay(std::uint64_t number);
  /// Has no faults.
  const Result& setting() const { return result_; }
  /// With the lines that `--tacit-harden` stands for, if the file is compiled with that.
  const spec::Spec& spec() const { return spec_; }

private:
  Overlay prepareChecks(std::uint64_t seed);
  void findProvedChecks(Result& result);

  Rig& rig_;
  const SpecFile& file_;
  spec::Spec spec_;
  Overlays overlays_;
  Baseline baseline_;
  Result result_;
  Injector injector_;
};

} // namespace tacit::inject
