#include "driver/plan.h"

#include "base/error.h"
#include "wire/pass_options.h"

#include <algorithm>
#include <array>

namespace tacit::driver {
namespace {

class Additions {
public:
  explicit Additions(std::string folder) : folder_(std::move(folder)) {}

  std::string part(const std::string& name) { return parts.emplace_back(folder_ + "/" + name); }

  /// Flags behind `-Xclang` come last, and reach neither the assembler nor the linker. A file
  /// behind `-Xlinker` escapes an earlier `-x c`.
  void add(const char* route, const Arguments& flags) {
    for (const std::string& flag : flags) arguments.insert(arguments.end(), {route, flag});
  }

  Arguments arguments;
  std::vector<std::string> parts;

private:
  std::string folder_;
};

void addProbes(Additions& ours, const Invocation& call) {
  // Only standalone debug information has the fields of a class that is constructed elsewhere.
  ours.add("-Xclang",
           {"-fpass-plugin=" + ours.part(wire::kPassFile), "-debug-info-kind=standalone"});
  if (call.debug == Debug::None) ours.add("-Xclang", {"-dwarf-version=5"});
  // It would replace the declarations of variables before our pass can read them.
  ours.add("-Xclang", {"-fexperimental-assignment-tracking=disabled"});
  // Their cleanup blocks would add conditions that the source does not have.
  if (!call.needsLifetimeMarkers) ours.add("-Xclang", {"-disable-lifetime-markers"});
}

/// The rest of the option that starts with `prefix`. The last one counts.
std::string optionValue(const Invocation& call, std::string_view prefix) {
  std::string value;
  for (const std::string& option : call.passOptions)
    if (option.starts_with(prefix)) value = option.substr(prefix.size());
  return value;
}

std::vector<std::string> specsOf(const Invocation& call) {
  std::vector<std::string> specs;
  for (const std::string_view prefix : {"enforce=", "spec=", "screen="})
    if (std::string spec = optionValue(call, prefix); !spec.empty())
      specs.push_back(std::move(spec));
  return specs;
}

/// As a compiler cache does. A list of dependencies must not name the header that marks the specs.
bool onlyPreprocesses(const Invocation& call) {
  const auto listsDependencies = [](const std::string& flag) {
    return flag.starts_with("-M") || flag.starts_with("-Wp,-M");
  };
  return std::ranges::count(call.forwarded, "-E") != 0 &&
         std::ranges::none_of(call.forwarded, listsDependencies);
}

void addRuntime(Additions& ours, const Invocation& call) {
  switch (call.link) {
  case Link::None: break;
  case Link::Program:
    ours.add("-Xlinker",
             {"--push-state", "--whole-archive", ours.part("libtacit-runtime.a"),
              ours.part(call.sanitizes ? "libtacit-signals-strong.a" : "libtacit-signals-weak.a"),
              "--pop-state", "--export-dynamic-symbol=__tacit_*"});
    // A `catch` names its type by a constant, which an overlay can only get from the loader.
    if (std::ranges::count(call.passOptions, "inject") != 0)
      ours.add("-Xlinker", {"--export-dynamic-symbol=_ZTI*"});
    break;
  case Link::ProgramWithoutLibc:
    ours.add("-Xlinker", {ours.part("libtacit-runtime-absent.a")});
    break;
  case Link::SharedLibrary:
    ours.add("-Xlinker",
             {"--push-state", "--whole-archive", ours.part("libtacit-signals-hidden.a"),
              "-Bdynamic", "--no-as-needed", ours.part("libtacit-runtime.so"), "--pop-state"});
    break;
  }
}

} // namespace

Plan planCompilation(const Invocation& call, const Toolchain& toolchain) {
  Plan plan{.command = {toolchain.compiler}};
  plan.command.insert(plan.command.end(), call.forwarded.begin(), call.forwarded.end());
  if (std::ranges::count(call.passOptions, "harden") != 0 && optionValue(call, "enforce=").empty())
    throw Error("--tacit-harden guards the functions of a spec; add --tacit-enforce=SPEC");
  // Preprocessing alone needs <tacit/enforce.h> too.
  if (!optionValue(call, "enforce=").empty())
    plan.command.insert(plan.command.begin() + 1,
                        {"--start-no-unused-arguments", "-idirafter",
                         toolchain.parts + "/../../include", "--end-no-unused-arguments"});
  const std::vector<std::string> specs = specsOf(call);
  if (onlyPreprocesses(call)) plan.markedSpecs = specs;
  if (!call.instruments) return plan;

  Additions ours(toolchain.parts);
  ours.arguments.emplace_back("--start-no-unused-arguments");
  addProbes(ours, call);
  // So that a build system compiles again when a spec changes.
  for (const std::string& spec : specs) ours.add("-Xclang", {"-fdepfile-entry=" + spec});
  if (call.link == Link::None) plan.specs = specs;
  addRuntime(ours, call);
  ours.arguments.emplace_back("--end-no-unused-arguments");
  plan.command.insert(std::ranges::find(plan.command, "--"), ours.arguments.begin(),
                      ours.arguments.end());
  plan.parts = ours.parts;

  constexpr std::array kDebugNames = {"none", "lines", "full"};
  for (const std::string& option : call.passOptions) plan.passOptions += option + "\n";
  for (const std::string& folder : call.systemFolders)
    plan.passOptions += "system=" + folder + "\n";
  plan.passOptions += std::string("debug=") + kDebugNames.at(static_cast<int>(call.debug)) + "\n";
  return plan;
}

} // namespace tacit::driver
