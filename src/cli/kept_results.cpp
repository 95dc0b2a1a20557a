#include "cli/kept_results.h"

#include "base/files.h"
#include "cli/output.h"
#include "report/kept_result.h"

#include <filesystem>

namespace tacit::cli {

std::string keptResultPath(const std::string& profileFolder, std::string_view command) {
  return std::filesystem::path(profileFolder) / ("last-" + std::string(command) + ".json");
}

void keepResult(const std::string& profileFolder, std::string_view command, std::string_view json) {
  try {
    std::error_code error;
    std::filesystem::create_directories(profileFolder, error);
    if (error) throwFileError("create", profileFolder, error.value());
    replaceFile(keptResultPath(profileFolder, command), report::withOrigin(json));
  } catch (const Error& error) {
    warn(std::string("'tacit report' will not show this result: ") + error.what());
  }
}

} // namespace tacit::cli
