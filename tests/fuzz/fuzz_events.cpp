// Any log must be refused with one line, or give steps on strands that have begun.
#include "base/error.h"
#include "import/event_log.h"

#include <cstdlib>

namespace {

using namespace tacit;

class StrandAuditor final : public model::EventSink {
public:
  void addSteps(const std::shared_ptr<const model::EventLegend>& legend,
                std::span<const model::EventStep> steps) override {
    using Op = model::EventStep::Op;
    for (const model::EventStep& step : steps) {
      const std::pair strand(step.scope, step.strand);
      if (open.contains(strand) == (step.op == Op::Begin)) std::abort();
      if (step.op == Op::Begin && legend->labelOf(step.scope, step.detail).empty()) std::abort();
      if (step.op == Op::Event &&
          (legend->kinds.at(step.kind).name.empty() || legend->placeOf(step.detail).line == 0))
        std::abort();
      if (step.op == Op::Begin) open.insert(strand);
      if (step.op == Op::End) open.erase(strand);
    }
  }

  std::set<std::pair<model::Scope, std::uint32_t>> open;
};

} // namespace

/// An input that starts with a slash gives the expression on its first line.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  std::string_view text(data, size);
  import::EventLogOptions options{.lastEvents = {"close"}};
  if (const std::size_t end = text.find('\n'); text.starts_with('/') && end != std::string::npos) {
    options.expressions.emplace_back(text.substr(1, end - 1));
    text.remove_prefix(end + 1);
  }
  try {
    StrandAuditor auditor;
    import::Report report;
    import::EventLogReader reader(options, auditor);
    import::LineReader lines(import::openBytes(text), "log");
    reader.read(lines, report);
    reader.finish(report);
    if (!auditor.open.empty()) std::abort();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find('\n') != std::string_view::npos) std::abort();
  }
  return 0;
}
