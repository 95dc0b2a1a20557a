// Any input must be refused with one line, or give well-formed points and rows.
#include "unit/import/transcript.h"

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace tacit::import;
  const std::string message = refusalOf({data, size}, Format::TACIT_FUZZED_FORMAT);
  if (message.empty() || message.find('\n') != std::string::npos) std::abort();
  return 0;
}
