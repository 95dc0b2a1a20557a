#include "annotate/flags.h"

#include "annotate/libclang.h"
#include "base/error.h"

#include <filesystem>
#include <set>

namespace tacit::annotate {
namespace {

namespace fs = std::filesystem;

bool hasDatabase(const fs::path& folder) {
  std::error_code missing;
  return fs::is_regular_file(folder / "compile_commands.json", missing);
}

fs::path databaseNear(const fs::path& file) {
  for (fs::path folder = file.parent_path();; folder = folder.parent_path()) {
    for (const fs::path& candidate : {folder, folder / "build"})
      if (hasDatabase(candidate)) return candidate;
    if (folder == folder.parent_path()) return {};
  }
}

fs::path folderOf(CXCompileCommand command) {
  return taken(LIBCLANG(CompileCommand_getDirectory)(command));
}

fs::path sourceOf(CXCompileCommand command) {
  return (folderOf(command) / taken(LIBCLANG(CompileCommand_getFilename)(command)))
      .lexically_normal();
}

/// Clang guesses flags for any file at all, even from those of another project.
bool knowsFolderOf(CXCompilationDatabase database, const fs::path& file) {
  CXCompileCommands all = LIBCLANG(CompilationDatabase_getAllCompileCommands)(database);
  bool knows = false;
  std::error_code missing;
  for (unsigned i = 0; i < LIBCLANG(CompileCommands_getSize)(all) && !knows; ++i)
    knows = fs::equivalent(sourceOf(LIBCLANG(CompileCommands_getCommand)(all, i)).parent_path(),
                           file.parent_path(), missing);
  LIBCLANG(CompileCommands_dispose)(all);
  return knows;
}

std::vector<std::string> flagsIn(CXCompileCommand command) {
  const fs::path folder = folderOf(command);
  std::vector<std::string> flags{"-working-directory=" + folder.string()};
  for (unsigned i = 1; i < LIBCLANG(CompileCommand_getNumArgs)(command); ++i) {
    std::string flag = taken(LIBCLANG(CompileCommand_getArg)(command, i));
    if ((folder / flag).lexically_normal() != sourceOf(command)) flags.push_back(std::move(flag));
  }
  return flags;
}

} // namespace

std::vector<std::string> recordedFlags(const std::string& path, const std::string& buildFolder) {
  const fs::path folder = buildFolder.empty() ? databaseNear(path) : fs::path(buildFolder);
  if (folder.empty()) return {};
  CXCompilationDatabase_Error error = CXCompilationDatabase_NoError;
  CXCompilationDatabase database =
      hasDatabase(folder) ? LIBCLANG(CompilationDatabase_fromDirectory)(folder.c_str(), &error)
                          : nullptr;
  if (database == nullptr)
    throw Error("cannot read '" + (folder / "compile_commands.json").string() +
                "'; configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or give flags after '--'");
  CXCompileCommands commands =
      LIBCLANG(CompilationDatabase_getCompileCommands)(database, path.c_str());
  std::vector<std::string> flags;
  const bool isHeader = fs::path(path).extension().string().starts_with(".h");
  if (LIBCLANG(CompileCommands_getSize)(commands) != 0 &&
      (isHeader || !buildFolder.empty() || knowsFolderOf(database, path)))
    flags = flagsIn(LIBCLANG(CompileCommands_getCommand)(commands, 0));
  LIBCLANG(CompileCommands_dispose)(commands);
  LIBCLANG(CompilationDatabase_dispose)(database);
  return flags;
}

std::vector<std::string> flagsForParsing(const std::vector<std::string>& flags) {
  static const std::set<std::string> withValue{"-o", "-MF", "-MT", "-MQ", "-MJ"};
  static const std::set<std::string> alone{"-c", "--", "-w", "-pedantic-errors", "-Wfatal-errors"};
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    if (withValue.contains(flag))
      ++i;
    else if (!alone.contains(flag) && !flag.starts_with("-M") && !flag.starts_with("-Wp,-M") &&
             !flag.starts_with("-Werror") && !flag.starts_with("--tacit-") &&
             !flag.starts_with("-save-temps"))
      kept.push_back(flag);
  }
  return kept;
}

} // namespace tacit::annotate
