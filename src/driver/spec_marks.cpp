#include "driver/spec_marks.h"

#include "base/error.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <sys/mman.h>

namespace tacit::driver {

std::string headerMarking(std::span<const std::string> specs) {
  const int descriptor = memfd_create("tacit-specs", 0);
  if (descriptor < 0) throw Error(std::string("cannot make a file: ") + std::strerror(errno));
  std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  std::ofstream header(path);
  for (const std::string& spec : specs) {
    std::ostringstream text;
    text << std::ifstream(spec).rdbuf();
    header << "#line 1 " << std::quoted(spec) << "\n#line 1 \"<tacit "
           << std::hash<std::string>()(text.str()) << ">\"\n";
  }
  return path;
}

} // namespace tacit::driver
