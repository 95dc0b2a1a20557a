// Any bytes are a spec or a clear mistake, and a spec reads back as it was written.
#include "spec/learn.h"
#include "spec/text.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tacit::spec;
  Spec spec;
  try {
    spec = parseSpec({reinterpret_cast<const char*>(data), size}, "fuzzed.spec");
  } catch (const tacit::Error&) {
    return 0;
  }
  // Writing may add a heading or move a comment, so it is the second text that must be settled.
  const std::string text = specText(parseSpec(specText(spec), "first.spec"));
  if (specText(parseSpec(text, "second.spec")) != text) std::abort();
  parseSpec(specText(updated(spec, spec)), "updated.spec");
  return 0;
}
