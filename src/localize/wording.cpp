#include "localize/wording.h"

#include "base/text.h"
#include "localize/source_text.h"
#include "summary/facts.h"
#include "wire/trace.h"

#include <cmath>

#include <fmt/core.h>

namespace tacit::localize {
namespace {

std::string describeDifference(const model::Site& site, std::string_view line) {
  const std::optional<Sides> sides = sidesAt(line, site.column, site.name);
  return (sides ? fmt::format("`{}` minus `{}`", sides->left, sides->right)
                : "the left side of " + site.name + " minus its right") +
         (site.scalar == model::Site::Scalar::Real ? ", in powers of two," : "");
}

} // namespace

std::string describeValue(const model::Site& site, std::string_view line) {
  using Kind = model::Site::Kind;
  const bool isNamed = !site.name.empty();
  const std::string callee = isNamed ? site.name + "()" : "the call";
  switch (site.kind) {
  case Kind::Load: return isNamed ? "the value read from " + site.name : "the value read";
  case Kind::Store: return isNamed ? "the value stored in " + site.name : "the value stored";
  case Kind::Argument: return fmt::format("argument {} of {}", site.index + 1, callee);
  case Kind::Result: return "the result of " + callee;
  case Kind::Comparison: return describeDifference(site, line);
  default: return "the value returned";
  }
}

std::string valueText(const model::Site& site, std::int64_t value) {
  if (site.scalar == model::Site::Scalar::Real && !site.holdsReals())
    return fmt::format("{:.2g}", std::ldexp(static_cast<double>(value), -int{wire::kFractionBits}));
  switch (site.scalar) {
  case model::Site::Scalar::Pointer: return value == 0 ? "NULL" : "not NULL";
  case model::Site::Scalar::Real: return fmt::format("{:g}", summary::floatOfOrdered(value));
  default: return std::to_string(value);
  }
}

std::string rangeText(const model::Site& site, std::int64_t least, std::int64_t most) {
  if (site.scalar == model::Site::Scalar::Pointer) {
    if (least <= 0 && most >= 1) return "any pointer";
    return valueText(site, least > 0 ? 1 : 0);
  }
  if (least == most) return valueText(site, least);
  if (least == INT64_MIN) return "at most " + valueText(site, most);
  if (most == INT64_MAX) return "at least " + valueText(site, least);
  return valueText(site, least) + " to " + valueText(site, most);
}

std::string runsText(const Runs& some, const Runs& all) {
  return fmt::format("{} of {} failing and {} of {} passing runs", withCommas(some.failed),
                     withCommas(all.failed), withCommas(some.passed), withCommas(all.passed));
}

std::string stepText(const Step& step) {
  if (step.condition.starts_with("case ") || step.condition == "default")
    return "`" + step.condition + "` is taken";
  const std::string within = step.isWithinMacro ? "a test within " : "";
  return within + (step.condition.empty() ? "the condition" : "`" + step.condition + "`") +
         (step.taken ? " is true" : " is false");
}

} // namespace tacit::localize
