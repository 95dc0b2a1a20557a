#include "localize/verdict.h"

#include <algorithm>
#include <set>

namespace tacit::localize {
namespace {

class VerdictFinder {
public:
  explicit VerdictFinder(const Scene& scene)
      : scene_(scene), lines_(scene.spectrum.lines()), verdicts_(lines_.size()) {}

  std::vector<Verdict> find() && {
    for (LineId line = 0; line < lines_.size(); ++line)
      if (isInMain(line)) verdicts_[line] = Verdict::Judges;
    // A function that does nothing but give up makes its callers do so too.
    for (std::size_t known = 0; known < fatal_.size();) {
      known = fatal_.size();
      for (SiteId site = 0; site < scene_.program.size(); ++site) visit(site);
    }
    return std::move(verdicts_);
  }

private:
  bool isInMain(LineId line) const {
    return scene_.program.table().functions[lines_[line].function].name == "main";
  }

  bool givesUp(LineId line) const {
    using Kind = model::Mention::Kind;
    return std::ranges::any_of(lines_[line].work.mentions, [&](const model::Mention& each) {
      const bool exits = each.name == "exit" || each.name == "_exit" || each.name == "_Exit";
      const bool fails = each.constant.value_or(0) != 0;
      return each.kind == Kind::Call ? fatal_.contains(each.name) || (exits && fails)
                                     : each.kind == Kind::Return && fails && isInMain(line);
    });
  }

  void visit(SiteId site) {
    const Runs& runs = scene_.spectrum.passedThrough(site);
    const std::vector<LineId>& following = scene_.spectrum.linesFrom(site);
    if (runs.failed == 0 || runs.passed > 0 ||
        std::ranges::none_of(following, [&](LineId line) { return givesUp(line); }))
      return;
    if (scene_.program.site(site).kind == model::Site::Kind::Entry)
      fatal_.insert(scene_.program.functionOf(site).name);
    // A check that no run has ever satisfied is more likely wrong itself.
    else if (scene_.spectrum.observed(site).passed == 0)
      return;
    for (const LineId line : following)
      if (lines_[line].ran.passed == 0) verdicts_[line] = Verdict::Reports;
    const LineId own = scene_.spectrum.lineOf(site);
    if (own != model::kNone && lines_[own].ran.passed > 0) verdicts_[own] = Verdict::Judges;
  }

  const Scene& scene_;
  const std::vector<Line>& lines_;
  std::vector<Verdict> verdicts_;
  std::set<std::string_view> fatal_ = {"abort", "__assert_fail", "std::terminate"};
};

} // namespace

std::vector<Verdict> findVerdicts(const Scene& scene) { return VerdictFinder(scene).find(); }

} // namespace tacit::localize
