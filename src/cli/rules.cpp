#include "report/rules.h"

#include "base/text.h"
#include "cli/commands.h"
#include "cli/order_profile.h"
#include "cli/output.h"

namespace tacit::cli {
namespace {

class RulesCommand final : public Command {
public:
  Options options() override {
    return output_.addTo({
        {"--pattern", &pattern_, "NAME",
         "Only pairs with this pattern or a stricter one: " + joined(model::patternNames(), ", ")},
        {"--min-satisfaction", &minSatisfaction_, "X",
         "Count a rule that holds in this share of its cases, from 0 to 1 (default 1)"},
        {"--all", &all_, "", "Print every rule, and every place kept that breaks one"},
    });
  }

  int run() override {
    const temporal::Query asked = query();
    const std::optional<temporal::Rules> rules = rulesIn(profileFolder, asked);
    if (!rules) throw Error(whyNoEvents(profileFolder));
    output_.write(output_.isJson() ? report::rulesAsJson(*rules)
                                   : report::rulesAsText(*rules, asked, output_.style()));
    return kSuccess;
  }

private:
  temporal::Query query() const {
    if (!(minSatisfaction_ <= 1))
      throw Error("--min-satisfaction is a share from 0 to 1, such as 0.95");
    using Extent = temporal::Query::Extent;
    temporal::Query query{.extent = all_ ? Extent::All : Extent::Screen,
                          .pattern = model::patternNamed(pattern_),
                          .minSatisfaction = minSatisfaction_};
    if (!pattern_.empty() && !query.pattern) {
      const std::vector<std::string> names = model::patternNames();
      throw Error("there is no pattern '" + pattern_ + "'" +
                  suggestion(pattern_, names, "; choose among " + joined(names, ", ")));
    }
    return query;
  }

  Output output_;
  std::string pattern_;
  double minSatisfaction_ = 1;
  bool all_ = false;
};

} // namespace

CommandPtr makeRules() { return std::make_unique<RulesCommand>(); }

} // namespace tacit::cli
