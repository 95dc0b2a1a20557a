#include "base/globs.h"

#include <fnmatch.h>

namespace tacit {

bool globMatches(const std::string& glob, const std::string& function, const std::string& path) {
  const auto matches = [](const std::string& pattern, const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
  };
  const std::string relative = glob.starts_with("./") ? glob.substr(2) : glob;
  // A bare word such as `parse*` means a function or a file, and never a folder above the project.
  if (relative.find('/') == std::string::npos)
    return matches(glob, function) || matches(relative, path.substr(path.rfind('/') + 1));
  return matches(glob, path) || matches("*/" + relative, path);
}

} // namespace tacit
