#include "model/claim.h"
#include "model/syntax.h"
#include "spec/bind.h"
#include "spec/learn.h"
#include "spec/match.h"
#include "spec/text.h"

#include <gmock/gmock.h>

namespace tacit::spec {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Texts = std::vector<std::string>;

Spec specFrom(const std::string& body) { return parseSpec("tacit spec 1\n" + body, "t.spec"); }

model::Point pointOf(const std::string& name, const Texts& parameters,
                     const std::string& file = "/p/a.c", const std::string& type = "int") {
  model::Point point{.name = name, .file = file, .parameters = parameters, .byValue = parameters};
  point.signature = "int " + name + '(';
  for (const std::string& each : parameters) {
    point.signature.append(type).append(" ").append(each).append(
        &each == &parameters.back() ? ")" : ", ");
    point.columns.push_back({.meaning = model::name(each)});
  }
  point.columns.push_back({.meaning = model::returned()});
  return point;
}

model::Contract contractOf(const model::Point& point, const Texts& claims) {
  model::Contract contract{.name = point.name,
                           .signature = point.signature,
                           .file = point.file,
                           .point = std::make_shared<model::Point>(point)};
  for (const std::string& text : claims) {
    const model::Claim claim = model::parseClaim(text);
    contract.invariants.push_back({.when = claim.when, .holds = claim.holds});
  }
  return contract;
}

std::string saved(const std::string& before, const std::vector<model::Contract>& contracts) {
  return specText(
      updated(before.empty() ? Spec() : parseSpec(before, "t.spec"), specOf(contracts, "/p").spec));
}

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(Save, DoesNotDependOnOrderCountsOrLines) {
  const model::Contract f = contractOf(pointOf("f", {"x"}), {"return > 0", "return < x"});
  const model::Contract g = contractOf(pointOf("g", {"x"}), {"return == x"});
  model::Contract moved = contractOf(pointOf("f", {"x"}), {"return < x", "return > 0"});
  moved.line = moved.samples = 99;
  const std::string text = saved("", {f, g});
  EXPECT_EQ(saved(text, {g, moved}), text);
  EXPECT_THAT(text, HasSubstr("\nfile a.c\n"));
  const Entry entry = parseSpec(text, "t.spec").entries.at(1);
  EXPECT_EQ(idOf(entry, entry.lines.at(0)), model::invariantId(g, g.invariants[0]));
}

TEST(Save, KeepsWhatPeopleDid) {
  const model::Point f = pointOf("f", {"x"});
  std::string text =
      saved("", {contractOf(f, {"return < 10", "return != 3", "return > x", "return != 7"})});
  text = edited(text, "return < 10", "return < 99");
  text = edited(text, "ensures   return != 3", "reject ensures return != 3");
  text = edited(text, "  ensures   return > x", "  # see the manual\n  ensures   return > x");
  text += "function f\n  requires x >= 0 # by design\n";

  const model::Contract next = contractOf(f, {"return < 10", "return != 3", "return != 5"});
  text = saved(text, {next});
  const Spec spec = parseSpec(text, "t.spec");
  Texts claims;
  for (const BoundLine& each : bind(spec, spec.entries.at(0), f))
    claims.push_back(claimText(*each.line));
  EXPECT_THAT(claims, ElementsAre("requires x >= 0", "ensures return != 5", "ensures return < 99"));
  EXPECT_THAT(text, HasSubstr("x >= 0  # by design"));
  EXPECT_THAT(text, HasSubstr("# see the manual\n  # no longer learned: ensures return > x"));
  EXPECT_EQ(saved(text, {next}), text);
  EXPECT_THAT(saved(text, {}),
              testing::AllOf(HasSubstr("return < 99"), Not(HasSubstr("return != 5"))));
}

TEST(Save, CarriesPeoplesLinesThroughRenames) {
  const std::string text =
      saved("", {contractOf(pointOf("f", {"x"}), {"return > x"})}) +
      "  requires x > limit\nrename function f to g\nrename variable limit to cap\n"
      "rename function later to soon\n";
  const std::string next = saved(text, {contractOf(pointOf("g", {"y"}), {"return < cap"})});
  EXPECT_THAT(next, HasSubstr("function g(y)\n  signature int g(int y)\n  requires  y > cap\n"));
  EXPECT_THAT(next, HasSubstr("1\n\nrename function later to soon\n\n"));
}

TEST(Save, KeepsWhatTwoBodiesShare) {
  const model::Point f = pointOf("f", {"x"});
  const std::vector twins = {contractOf(f, {"return > 0", "return == 1"}),
                             contractOf(f, {"return > 0"})};
  const Learned learned = specOf(twins, "/p");
  EXPECT_EQ(learned.spec.entries.at(0).lines.size(), 1U);
  EXPECT_THAT(learned.warnings, ElementsAre(HasSubstr("several bodies")));
}

/// "entry>subject" for each match.
Texts pairsOf(const Spec& spec, const std::vector<model::Point>& points) {
  std::vector<Subject> subjects;
  subjects.reserve(points.size());
  for (const model::Point& point : points) subjects.push_back(subjectOf(point));
  Texts pairs;
  for (const Match& each : match(spec, subjects))
    pairs.push_back(std::to_string(each.entry) + '>' + std::to_string(each.subject));
  return pairs;
}

TEST(Match, TellsNamesakesApart) {
  const model::Point top = pointOf("f", {"x"}, "/p/u.c");
  const model::Point nested = pointOf("f", {"x"}, "/p/sub/u.c");
  const model::Point wide = pointOf("f", {"x"}, "/p/u.c", "long");
  const Spec spec =
      parseSpec(saved("", {contractOf(top, {"x"}), contractOf(nested, {})}), "t.spec");
  EXPECT_THAT(pairsOf(spec, {wide, top, nested}), ElementsAre("0>2", "1>1"));
  EXPECT_THAT(pairsOf(spec, {nested}), ElementsAre("0>0"));
  EXPECT_THAT(pairsOf(spec, {pointOf("f", {"x"}, "/p/other.c")}), IsEmpty());
  EXPECT_THAT(pairsOf(specFrom("function f"), {top, wide}), ElementsAre("0>0", "0>1"));
}

TEST(Match, FollowsAMoveOrARenameWhenThereIsNoDoubt) {
  const std::string text = saved("", {contractOf(pointOf("A::f", {"x"}), {"x"})});
  const Spec spec = parseSpec(text, "t.spec");
  EXPECT_THAT(
      pairsOf(spec, {pointOf("A::f", {"x"}, "/p/a.c", "long"), pointOf("A::f", {"y"}, "/q/b.c")}),
      ElementsAre("0>1"));
  EXPECT_THAT(pairsOf(spec, {pointOf("A::f", {"x"}, "/p/a.c", "long"),
                             pointOf("A::f", {"x"}, "/p/a.c", "char")}),
              IsEmpty());
  EXPECT_THAT(pairsOf(parseSpec(text + "rename type A to B", "t"), {pointOf("B::f", {"x"})}),
              ElementsAre("0>0"));
  EXPECT_THAT(whyUnmatched(spec, spec.entries[0], std::vector{subjectOf(pointOf("A::g", {}))}),
              HasSubstr("add 'rename function A::f to A::g'"));
}

std::string boundText(const std::string& body, const model::Point& point,
                      const model::TypeView* view = nullptr) {
  const Spec spec = specFrom(body);
  const BoundLine bound = bind(spec, spec.entries.at(0), point, view).at(0);
  return (bound.unknownName.empty() ? model::print(bound.invariant.holds) : bound.problem()) +
         (bound.doubt.ends_with("position alone") ? "?" : "");
}

TEST(Bind, MapsParametersByPositionUnlessTheyWereReordered) {
  const std::string body =
      "function f(a, b)\nsignature int f(int a, int b)\nensures forall(k, 0, a, k < b)";
  EXPECT_EQ(boundText(body, pointOf("f", {"b", "c"})), "forall(k, 0, b, k < c)");
  EXPECT_EQ(boundText(body, pointOf("f", {"b", "a"})), "forall(k, 0, a, k < b)");
  EXPECT_EQ(boundText(body, pointOf("f", {"a", "k"})), "forall(k_, 0, a, k_ < k)");
}

TEST(Bind, FindsInternalsByMeaningAndPosition) {
  model::Point point = pointOf("f", {"t"});
  for (const auto& [name, explanation] : {std::pair{"one", "the result of g(), line 4"},
                                          {"two", "the result of g(), line 9"},
                                          {"at", "t[0] as read, line 5"}})
    point.columns.push_back({.meaning = model::internal(name), .explanation = explanation});
  const std::string body = "function f(s)\nensures $one\nwhere $one is ";
  EXPECT_EQ(boundText(body + "(2 of 2) the result of g()", point), "$two");
  EXPECT_EQ(boundText(body + "(3 of 3) the result of g()", point), "$two?");
  EXPECT_EQ(boundText(body + "(2 of 2) the result of h()\nrename function h to g", point), "$two");
  EXPECT_EQ(boundText(body + "s[0] as read", point), "$at");
  EXPECT_THAT(boundText(body + "the result of h()", point), HasSubstr("nothing named"));
}

TEST(Bind, ResolvesNamesOrGivesTheNearest) {
  model::Point point = pointOf("f", {"ring"});
  point.columns.push_back({.meaning = model::parse("ring->count"),
                           .type = {.enumerators = std::make_shared<std::vector<model::Enumerator>>(
                                        1, model::Enumerator{"FULL", 7})}});
  const Spec spec = specFrom("function f\nensures FULL\ntypes enum FULL = 1");
  EXPECT_EQ(bind(spec, spec.entries[0], point).at(0).invariant.holds, model::integer(7));
  EXPECT_THAT(boundText("function f\nensures ring->cuont", point),
              HasSubstr("did you mean 'count'?"));
  EXPECT_EQ(boundText("function f\nensures ring->n\nrename field n to count", point),
            "ring->count");
  EXPECT_EQ(boundText("function f\nensures ring->count\nrename field count to n", point),
            "ring->count");
  const model::TypeView view{.type = "T", .object = model::parse("*ring")};
  EXPECT_EQ(boundText("type T\ninvariant this->count > 0", point, &view), "ring->count > 0");
}

} // namespace
} // namespace tacit::spec
