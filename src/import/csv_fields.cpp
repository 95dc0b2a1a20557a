#include "import/csv_fields.h"

#include "import/text.h"

#include <algorithm>

namespace tacit::import {
namespace {

constexpr std::string_view kFiller = ",;\t| \r\"'\x1a";
constexpr std::string_view kHardBlank = "\xc2\xa0";

std::string_view unpadded(std::string_view field) {
  field = trimmed(field);
  while (field.starts_with(kHardBlank)) field = trimmed(field.substr(kHardBlank.size()));
  while (field.ends_with(kHardBlank)) {
    field = trimmed(field.substr(0, field.size() - kHardBlank.size()));
  }
  return field;
}

std::string_view unquoted(std::string_view field) {
  const bool quoted = field.size() >= 2 && field.front() == field.back() &&
                      (field.front() == '"' || field.front() == '\'');
  return quoted ? unpadded(field.substr(1, field.size() - 2)) : field;
}

} // namespace

bool splitFields(std::string_view line, char separator, std::size_t limit,
                 std::vector<std::string_view>& fields) {
  fields.clear();
  if (separator == ' ') line = trimmed(line);
  bool inQuotes = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size() && fields.size() < limit; ++at) {
    if (at < line.size()) {
      if (line[at] == '"') inQuotes = !inQuotes;
      if (line[at] != separator || inQuotes) continue;
    }
    if (separator != ' ' || at > start) {
      fields.push_back(unquoted(unpadded(line.substr(start, at - start))));
    }
    start = at + 1;
  }
  return !inQuotes;
}

std::string_view bareText(std::string_view line) {
  for (std::size_t before = line.size() + 1; line.size() < before;) {
    before = line.size();
    line.remove_prefix(std::min(line.find_first_not_of(kFiller), line.size()));
    line = unpadded(line.substr(0, line.find_last_not_of(kFiller) + 1));
  }
  return line;
}

std::optional<char> separatorOfRoles(std::string_view line) {
  constexpr std::string_view kRoles = "ipoIPO";
  const std::string_view text = bareText(line);
  bool afterRole = false;
  for (const char c : text) {
    const bool isRole = kRoles.find(c) != std::string_view::npos;
    const bool isFiller =
        kFiller.find(c) != std::string_view::npos || kHardBlank.find(c) != std::string_view::npos;
    if (isRole ? afterRole : !isFiller) return std::nullopt;
    afterRole = isRole;
  }
  if (text.empty()) return std::nullopt;
  // A tab may be mere padding beside another separator.
  for (const char separator : {',', ';', '|', '\t'}) {
    if (line.find(separator) != std::string_view::npos) return separator;
  }
  return text.size() == 1 ? ',' : ' ';
}

} // namespace tacit::import
