// Compiles the bitcode that a program carries into overlays, and keeps them for next time.
// wire/fault.h gives the plan.
#pragma once

#include "inject/rig.h"
#include "model/site_map.h"

namespace tacit::inject {

struct Overlay {
  /// For a program to load.
  std::string path;
  /// Changes with the program, the spec and Tacit.
  std::uint64_t key = 0;
  /// The site maps of one without checks; for one with them, what `--tacit-left-out` lists.
  std::string remarks;
};

/// A spec's text, and where it was read if that is a file that can be read again.
struct SpecFile {
  std::string text;
  std::string path;
  /// Whether it is compiled with `--tacit-harden`.
  bool hardens = false;
};

class Overlays {
public:
  explicit Overlays(Rig& rig);

  /// It stands in for nothing, and has each module leave its contents with the rig.
  Overlay forSurvey();
  /// Takes up what the modules have left.
  void collectModules();

  Overlay unchecked(model::SiteMap& sites);
  Overlay checked(const SpecFile& spec);

  /// The ids of the checks that a build with `--tacit-enforce` alone has not proved and dropped.
  std::set<std::string> optimisedChecks(const SpecFile& spec);

private:
  struct Module {
    /// Without the `.bc`.
    std::string stem;
    std::string optimisation;
    std::vector<std::string> arguments;
  };

  std::uint64_t keyOf(std::string_view purpose, const SpecFile& spec) const;
  std::string cached(std::uint64_t key, std::string_view suffix) const;
  std::string enforcingFlag(const SpecFile& spec) const;
  Overlay build(const SpecFile* spec);
  std::string remarksOf(const SpecFile* spec) const;
  void compileAll(const std::function<std::vector<std::string>(const Module&)>& argumentsFor);
  void runCompiler(std::vector<std::string> command) const;

  Rig& rig_;
  std::filesystem::path prefix_;
  std::vector<Module> modules_;
  char nextName_ = 'a';
};

} // namespace tacit::inject
