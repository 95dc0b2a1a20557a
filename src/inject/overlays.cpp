#include "inject/overlays.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/files.h"
#include "base/folders.h"
#include "base/hash.h"
#include "base/text.h"
#include "collect/child.h"
#include "wire/pass_options.h"

#include <algorithm>
#include <fmt/core.h>

namespace tacit::inject {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOverlayRuntime = "libtacit-inject.a";
constexpr auto kKeptFor = std::chrono::days(7);

void dropStaleFiles(const fs::path& cache) {
  std::error_code ignored;
  for (const auto& file : fs::directory_iterator(cache, ignored))
    if (file.last_write_time(ignored) < fs::file_time_type::clock::now() - kKeptFor)
      fs::remove(file, ignored);
}

/// In the text of a module, the id of a check stands between two zeros in its record.
void addCheckIds(std::string_view assembly, std::string& ids) {
  constexpr std::string_view kZero = "\\00";
  for (std::size_t at = assembly.find(kZero); at != std::string_view::npos;
       at = assembly.find(kZero, at)) {
    at += kZero.size();
    const std::size_t end =
        std::min(assembly.find_first_not_of("0123456789abcdef", at), assembly.size());
    if (end != at && assembly.substr(end).starts_with(kZero))
      ids.append(assembly.substr(at, end - at)) += '\n';
  }
}

} // namespace

Overlays::Overlays(Rig& rig) : rig_(rig), prefix_(installationPrefix()) {
  std::error_code error;
  fs::create_directories(rig.options().cache, error);
  if (error) throwFileError("create", rig.options().cache, error.value());
  dropStaleFiles(rig.options().cache);
}

std::uint64_t Overlays::keyOf(std::string_view purpose, const SpecFile& spec) const {
  ByteWriter all;
  all.text(purpose);
  all.text(spec.text);
  for (const Module& module : modules_) all.text(fs::path(module.stem).filename().string());
  for (const char* name : {wire::kPassFile, kOverlayRuntime}) {
    const fs::path part = prefix_ / "lib" / "tacit" / name;
    std::error_code error;
    all.integer(fs::last_write_time(part, error).time_since_epoch().count());
    if (error)
      throw Error(part.string() +
                  " is missing; build or install Tacit again, with bin/ and lib/ together");
    all.text(part.string());
  }
  return stableHash(all.bytes());
}

std::string Overlays::cached(std::uint64_t key, std::string_view suffix) const {
  return fs::absolute(rig_.options().cache) / fmt::format("{:016x}{}", key, suffix);
}

std::string Overlays::enforcingFlag(const SpecFile& spec) const {
  const fs::path path = spec.path.empty() ? rig_.folder() / "made.spec" : fs::path(spec.path);
  if (spec.path.empty()) replaceFile(path, spec.text);
  return "--tacit-enforce=" + path.string();
}

void Overlays::runCompiler(std::vector<std::string> command) const {
  command.insert(command.begin(), prefix_ / "bin" / "tacit-c++");
  collect::Child compiler({.command = command});
  while (!compiler.wait(std::chrono::minutes(1), rig_.stop().descriptor()))
    if (rig_.stop().requested()) throw Interrupted{rig_.stop().signal()};
  if (compiler.status() == 0) return;
  const std::string output = compiler.takeOutput();
  throw Error(
      "cannot compile the program with its fault sites: " + output.substr(0, output.find('\n')) +
      "; build it again with this Tacit, or pass the function over with --tacit-skip");
}

void Overlays::compileAll(
    const std::function<std::vector<std::string>(const Module&)>& argumentsFor) {
  rig_.forEach("files compiled", modules_.size(), [&](Station& /*unused*/, std::size_t index) {
    const Module& module = modules_[index];
    std::vector<std::string> command = argumentsFor(module);
    command.insert(command.end(), module.arguments.begin(), module.arguments.end());
    command.insert(command.end(), {"-w", "-fPIC", module.stem + ".bc"});
    runCompiler(std::move(command));
  });
}

std::string Overlays::remarksOf(const SpecFile* spec) const {
  ByteWriter maps;
  std::string leftOut;
  for (const Module& module : modules_) {
    if (spec == nullptr) {
      maps.text(readFile(module.stem + ".bc" + wire::fault::kSiteMapSuffix));
    } else {
      leftOut += readFile(module.stem + ".left-out");
      fs::remove(module.stem + ".left-out");
    }
  }
  return spec == nullptr ? maps.bytes() : leftOut;
}

Overlay Overlays::build(const SpecFile* spec) {
  const std::uint64_t key = spec == nullptr ? keyOf("unchecked", {})
                                            : keyOf(spec->hardens ? "hardened" : "checked", *spec);
  const std::string library = cached(key, ".so");
  const std::string remarks = cached(key, ".remarks");
  if (!fs::exists(library) || !fs::exists(remarks)) {
    const std::string enforce = spec != nullptr ? enforcingFlag(*spec) : "";
    compileAll([&](const Module& module) {
      // Each variable must be in memory at each site, which leaves an optimiser little to do.
      std::vector<std::string> arguments = {"-O0", "--tacit-inject", "-c", "-o",
                                            module.stem + ".o"};
      if (spec != nullptr)
        arguments.insert(arguments.end(),
                         {enforce, "--tacit-left-out=" + module.stem + ".left-out"});
      if (spec != nullptr && spec->hardens) arguments.emplace_back("--tacit-harden");
      return arguments;
    });
    const std::string linked = rig_.folder() / "linked.so";
    std::vector<std::string> link = {"-shared", "-o", linked, "-Wl,--as-needed,-z,nodelete",
                                     fmt::format("-Wl,-u,{}", wire::fault::kAdoptSymbol)};
    for (const Module& module : modules_) link.push_back(module.stem + ".o");
    link.push_back(prefix_ / "lib" / "tacit" / kOverlayRuntime);
    rig_.forEach("libraries linked", 1,
                 [&](Station& /*unused*/, std::size_t) { runCompiler(link); });
    replaceFile(remarks, remarksOf(spec));
    replaceFile(library, readFile(linked));
  }
  for (const std::string& file : {library, remarks})
    fs::last_write_time(file, fs::file_time_type::clock::now());
  // The loader puts the name on the program's heap, so all overlays have names of one length.
  const fs::path name = rig_.folder() / fmt::format("{}.so", nextName_++);
  fs::create_symlink(library, name);
  return {.path = name, .key = key, .remarks = readFile(remarks)};
}

Overlay Overlays::forSurvey() { return build(nullptr); }

void Overlays::collectModules() {
  std::set<fs::path> files;
  for (const auto& file : fs::directory_iterator(rig_.folder()))
    if (file.path().extension() == ".module") files.insert(file);
  for (fs::path file : files) {
    const std::string contents = readFile(file);
    Module module{.stem = file.replace_extension()};
    if (file.filename() != fmt::format("{:016x}", stableHash(contents)))
      throw Error("the program could not write its code to " + rig_.folder().string() +
                  "; make room there, or set TMPDIR");
    const std::size_t end = contents.find('\0');
    for (const std::string_view line : splitLines(std::string_view(contents).substr(0, end)))
      (module.optimisation.empty() ? module.optimisation : module.arguments.emplace_back()) = line;
    replaceFile(module.stem + ".bc", contents.substr(end + 1));
    modules_.push_back(std::move(module));
  }
}

Overlay Overlays::unchecked(model::SiteMap& sites) {
  Overlay overlay = build(nullptr);
  for (ByteReader maps(overlay.remarks); !maps.atEnd();) model::appendSites(sites, maps.text());
  return overlay;
}

Overlay Overlays::checked(const SpecFile& spec) { return build(&spec); }

std::set<std::string> Overlays::optimisedChecks(const SpecFile& spec) {
  const std::string list = cached(keyOf("optimised", spec), ".checks");
  if (!fs::exists(list)) {
    const std::string enforce = enforcingFlag(spec);
    compileAll([&](const Module& module) -> std::vector<std::string> {
      return {module.optimisation, enforce, "-S", "-emit-llvm", "-o", module.stem + ".ll"};
    });
    std::string ids;
    for (const Module& module : modules_) addCheckIds(readFile(module.stem + ".ll"), ids);
    replaceFile(list, ids);
  }
  const std::string ids = readFile(list);
  const std::vector<std::string_view> lines = splitLines(ids);
  return {lines.begin(), lines.end()};
}

} // namespace tacit::inject
