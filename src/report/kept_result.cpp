#include "report/kept_result.h"

#include "report/json.h"

#include <ctime>
#include <filesystem>

namespace tacit::report {

std::string withOrigin(std::string_view document) {
  Json fields = Json::parse(document);
  std::error_code removed;
  fields["directory"] = std::filesystem::current_path(removed).string();
  fields["time"] = std::time(nullptr);
  return jsonDocument(fields);
}

} // namespace tacit::report
