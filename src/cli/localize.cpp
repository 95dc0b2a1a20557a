#include "localize/localize.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "report/localization.h"

#include <algorithm>

namespace tacit::cli {
namespace {

constexpr auto kInvariantsNames = std::to_array<std::string_view>({"none", "suspects", "all"});

std::vector<std::string> choicesAmong(std::span<const std::string_view> names) {
  return {names.begin(), names.end()};
}

template <class Enum>
Enum enumeratorNamed(std::span<const std::string_view> names, const std::string& name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

class Localize final : public Command {
public:
  Options options() override {
    return output_.addTo(
        {{"--by", &method_, "", "What to rank the lines by", choicesAmong(localize::kMethodNames)},
         {"--formula", &formula_, "", "For the spectra of lines and branches",
          choicesAmong(localize::kFormulaNames)},
         {"--top", &top_, "N", "How many lines and paths to explain (default 10)"},
         {"--exclude", &scope_.excluded, "GLOB",
          "Leave out these files or functions, as tests are"},
         {"--include", &scope_.included, "GLOB",
          "Rank these files or functions although they look like tests"},
         {"--invariants", &invariants_, "", "Whose contracts to infer and check",
          choicesAmong(kInvariantsNames)},
         {"--screeners", &screeners_, "range,bitmask,bloom",
          "Those whose violations count (default: ranges, and the others where they have settled)"},
         {"--fault", &fault_, "FILE:LINE", "Measure the screened points against this known fault"},
         {"--select", &selection_, "FILE",
          "Write a few points that detect the failures, for --tacit-screen"},
         {"--clues", &withClues_, "", "In JSON, give what each line's combined score is made of"}},
        {"text", "json", "csv"});
  }

  int run() override {
    if (top_ == 0) throw Error("--top 0 would show nothing; give 1 or more");
    if (output_.format == "csv") return exportSpectra();
    const localize::Result result = localize::localize(profileFolder, optionsOfRanking());
    for (const std::string& note : result.notes) say(note);
    if (!selection_.empty()) writeSelection(result);
    output_.write(output_.isJson() ? report::localizationAsJson(result)
                                   : report::localizationAsText(result, top_, output_.style()));
    return kSuccess;
  }

private:
  localize::Options optionsOfRanking() const {
    return {.method = enumeratorNamed<localize::Method>(localize::kMethodNames, method_),
            .formula = enumeratorNamed<localize::Formula>(localize::kFormulaNames, formula_),
            .top = top_,
            .scope = scope_,
            .screeners = screeners_.empty() ? std::nullopt
                                            : std::optional(localize::parseScreeners(screeners_)),
            .invariants = enumeratorNamed<localize::Invariants>(kInvariantsNames, invariants_),
            .fault = fault_,
            .withClues = withClues_};
  }

  int exportSpectra() const {
    if (!selection_.empty())
      throw Error(
          "--select needs a ranking, and '--format csv' gives the raw spectra; give one of them");
    const localize::Spectra spectra = localize::spectraOf(profileFolder, scope_);
    for (const std::string& note : spectra.notes) say(note);
    output_.write(spectra.csv);
    return kSuccess;
  }

  void writeSelection(const localize::Result& result) const {
    const auto selected =
        std::ranges::count(result.points, true, &localize::ScreenedPoint::selected);
    if (selected == 0)
      throw Error("no failing run violates a screener, so there is no point to select; learn with "
                  "'--record all', or try '--screeners range,bitmask,bloom'");
    replaceFile(selection_, report::selectedPointsAsText(result));
    say("selected " + counted(selected, "point") + "; build with --tacit-screen=" + selection_);
  }

  std::string method_ = "combined";
  std::string formula_ = "ochiai";
  std::string invariants_ = "suspects";
  unsigned top_ = 10;
  localize::Scope scope_;
  std::string screeners_;
  std::string fault_;
  std::string selection_;
  bool withClues_ = false;
  Output output_;
};

} // namespace

CommandPtr makeLocalize() { return std::make_unique<Localize>(); }

} // namespace tacit::cli
