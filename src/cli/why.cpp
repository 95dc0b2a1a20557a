#include "cli/commands.h"
#include "cli/inference.h"
#include "cli/output.h"
#include "model/syntax.h"
#include "report/explanations.h"
#include "spec/bind.h"

#include <algorithm>

namespace tacit::cli {
namespace {

bool isUnrecorded(const report::PointExplanations& point) {
  return std::ranges::all_of(point.explanations, [](const infer::Explanation& each) {
    return each.verdict == infer::Explanation::Verdict::NotRecorded;
  });
}

/// Reads the claim as a line of a spec, which resolves enumerators and finds misspelt names.
std::vector<infer::Explanation> explained(const summary::Summaries& summaries,
                                          const model::Contract& contract,
                                          const model::Claim& claim) {
  if (!contract.point)
    return infer::explain(summaries, contract, claim.role, claim.when, claim.holds);
  const spec::Entry entry{.lines = {{.when = claim.when, .holds = claim.holds}}};
  const spec::BoundLine bound = spec::bind({}, entry, *contract.point).front();
  std::vector<infer::Explanation> answers =
      infer::explain(summaries, contract, claim.role, bound.invariant.when, bound.invariant.holds);
  if (!bound.unknownName.empty())
    for (infer::Explanation& each : answers)
      each = {infer::Explanation::Verdict::NotRecorded, each.role, bound.problem()};
  return answers;
}

class Why : public Command {
public:
  Options options() override {
    return output_.addTo({
        {"NAME", &name_, "", "A function, type, glob, file or file:line", {}, true},
        {"EXPRESSION",
         &text_,
         "",
         "As in 'x > 0', 'requires p != NULL' or 'when n == 0: x unchanged'",
         {},
         true},
    });
  }

  int run() override {
    const model::Claim claim = readClaim();
    const profile::Profile profile = profile::load(profileFolder);
    const report::Findings findings = findingsOf(profile, {&name_, 1}, true);
    std::vector<report::PointExplanations> points;
    for (const model::Contract& contract : findings.contracts)
      if (!claim.role || model::hasRole(contract.kind, *claim.role))
        points.push_back({&contract, explained(profile.summaries, contract, claim)});
    if (points.empty() && claim.role)
      throw Error("'" + name_ + "' has no '" + std::string(model::roleName(*claim.role)) +
                  "' lines; leave that word out");
    if (points.empty())
      throw Error("no passing run reached '" + name_ + "'; learn from one that does");
    // A name also selects the function's loops, which may know nothing of the claim's values.
    if (!std::ranges::all_of(points, isUnrecorded)) std::erase_if(points, isUnrecorded);
    output_.write(output_.isJson() ? report::explanationsAsJson(claim, points)
                                   : report::explanationsAsText(claim, points, output_.style()));
    return kSuccess;
  }

private:
  model::Claim readClaim() const {
    try {
      return model::parseClaim(text_);
    } catch (const model::SyntaxError& error) {
      throw Error("column " + std::to_string(error.offset() + 1) +
                  " of the expression: " + error.what());
    }
  }

  std::string name_;
  std::string text_;
  Output output_;
};

} // namespace

CommandPtr makeWhy() { return std::make_unique<Why>(); }

} // namespace tacit::cli
