#include "model/claim.h"
#include "model/syntax.h"
#include "report/contracts.h"
#include "report/explanations.h"
#include "report/json.h"
#include "report/selection.h"
#include "support/errors.h"

#include <gmock/gmock.h>

namespace tacit::report {
namespace {

using model::Contract;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

model::Invariant invariantOf(std::string_view text, std::uint64_t samples = 1) {
  const model::Claim claim = model::parseClaim(text);
  return {.role = claim.role.value_or(model::Role::Ensures),
          .when = claim.when,
          .holds = claim.holds,
          .samples = samples};
}

Contract ringPush() {
  return {.name = "ring_push",
          .signature = "int ring_push(struct ring *r)",
          .file = "ring.c",
          .line = 14,
          .samples = 4210,
          .pathsSeen = 2,
          .pathsPossible = 3,
          .invariants = {invariantOf("requires r != NULL"),
                         invariantOf("when r->count == r->capacity: r->count unchanged", 312),
                         invariantOf("when r->count == r->capacity: return == -1", 312),
                         invariantOf("when $grow != 0: return == 0", 3898),
                         invariantOf("when $grow != 0: r->count == old(r->count) + 1", 3898)},
          .coverage = {{model::parse("r->head"), 1, 2}, {model::returned(), 2, 2}},
          .internals = {{"$grow", "the result of grow(), line 16"}},
          .notes = {"sampled"}};
}

Findings only(const Contract& contract) { return {.contracts = {contract}}; }

std::string textOf(const Findings& findings, Detail detail = Detail::Digest) {
  return contractsAsText(findings, detail, {.width = 72});
}

TEST(Show, GroupsByGuardAndAlignsTheCounts) {
  EXPECT_EQ(textOf(only(ringPush())),
            R"(ring.c:14  int ring_push(struct ring *r)       4,210 calls, 2 of 3 paths
  requires  r != NULL
  when r->count == r->capacity                                 312 calls
    ensures   return == -1, r->count unchanged
  when $grow != 0                                            3,898 calls
    ensures   return == 0
    ensures   r->count == old(r->count) + 1
  where     $grow is the result of grow(), line 16
  exact     return on every path seen; r->head on 1 of 2 paths
  note      sampled
)");
}

TEST(Show, OnlyCountsALongListOfOutputsInTheDigest) {
  Contract contract = ringPush();
  for (const char* output : {"r->a", "r->b"})
    contract.coverage.push_back({model::parse(output), 2, 2});
  EXPECT_THAT(textOf(only(contract)), HasSubstr("3 outputs on every path seen; r->head on 1"));
  EXPECT_THAT(textOf(only(contract), Detail::Complete), HasSubstr("return, r->a and r->b on"));
}

TEST(Show, BreaksALongGuardAtItsWeakestOperator) {
  const Contract contract{
      .invariants = {invariantOf("when buffer->content != NULL && (buffer->offset < buffer->length "
                                 "|| buffer->depth > 1000): x")}};
  EXPECT_THAT(textOf(only(contract)), HasSubstr(R"(  when buffer->content != NULL
       && (buffer->offset < buffer->length || buffer->depth > 1000)
)"));
}

TEST(Show, IndentsWhatGoesOnInsideBrackets) {
  const Contract contract{
      .invariants = {invariantOf(
          "forall(k, this->top + 1, len(this->items), this->items[k] == old(this->items[k]))")}};
  EXPECT_THAT(textOf(only(contract)),
              HasSubstr("len(this->items),\n                this->items[k]"));
}

TEST(Show, CountsWhatItLeavesOut) {
  const Findings findings{.contracts = {{.name = "quiet"}, {.kind = Contract::Kind::Loop}},
                          .skipped = {{"boot", "a.c", 3, "it is naked"}}};
  EXPECT_THAT(textOf(findings), HasSubstr("Nothing to say of 1 function and 1 loop"));
  EXPECT_THAT(textOf(findings), HasSubstr("a.c:3  boot: it is naked"));
  EXPECT_THAT(textOf(findings), Not(HasSubstr("quiet")));
  EXPECT_THAT(textOf(findings, Detail::Complete), HasSubstr("quiet"));
  EXPECT_EQ(Json::parse(contractsAsJson(findings))["points"].size(), 2U);
}

TEST(Show, GivesTheReasonForASuppressedLine) {
  Contract contract = ringPush();
  contract.invariants[0].suppression = model::Suppression::Implied;
  contract.invariants[0].reason = "implied by its type";
  EXPECT_THAT(textOf(only(contract)),
              testing::ContainsRegex("r != NULL +// implied by its type\n"));
}

TEST(Show, KeepsHostileNamesAsText) {
  Contract contract = ringPush();
  contract.signature = contract.name = contract.file = contract.notes[0] = "a\x1b[2J\"\xff";
  EXPECT_THAT(textOf(only(contract)), Not(HasSubstr("\x1b")));
  EXPECT_EQ(Json::parse(contractsAsJson(only(contract)))["points"][0]["name"], "a\x1b[2J\"\\xff");
  EXPECT_THAT(contractsAsText(only(contract), Detail::Digest, {.colour = true}),
              HasSubstr("\x1b[1ma\\x1b"));
}

TEST(Show, WritesTheAgreedJson) {
  const Contract contract = ringPush();
  const Json document = Json::parse(contractsAsJson(only(contract)));
  EXPECT_EQ(document["format"], 1);
  const Json& point = document["points"][0];
  EXPECT_EQ(point["kind"], "function");
  EXPECT_TRUE(point["invariants"][0]["when"].is_null());
  EXPECT_EQ(point["invariants"][1],
            (Json{{"id", model::invariantId(contract, contract.invariants[1])},
                  {"role", "ensures"},
                  {"when", "r->count == r->capacity"},
                  {"holds", "r->count == old(r->count)"},
                  {"samples", 312},
                  {"status", "likely"}}));
}

TEST(Why, GivesTheVerdictAndItsGrounds) {
  const Contract contract = ringPush();
  const std::vector<PointExplanations> points = {
      {&contract,
       {{infer::Explanation::Verdict::Falsified, model::Role::Ensures, "return was -1"}}}};
  const model::Claim claim = model::parseClaim("return == 0");
  EXPECT_THAT(explanationsAsText(claim, points, {}),
              HasSubstr("  ensures   return == 0\n    falsified: return was -1\n"));
  EXPECT_EQ(Json::parse(explanationsAsJson(claim, points))["answers"][0]["held"], false);
}

/// The lines of the points that `name` selects.
std::vector<std::uint32_t> selectedBy(const std::string& name) {
  std::vector<model::PointPtr> points;
  for (const char* each : {"ns::Stack<int>::push", "ring_push", "Vec::operator*", "Vec::operator+",
                           "pkg.List.add(java.lang.Object)"}) {
    const auto line = static_cast<std::uint32_t>(10 * (points.size() + 1));
    points.push_back(std::make_shared<model::Point>(
        model::Point{.name = each,
                     .file = line <= 20 ? "/p/src/ring.c" : "/p/vec.h",
                     .line = line,
                     .blocks = {{.line = line + 5}}}));
  }
  const std::vector<model::Skipped> skipped = {{"boot", "/p/boot.c", 1, "it is naked"}};
  const Selection selection({&name, 1}, points, skipped);
  std::vector<std::uint32_t> lines;
  for (const model::PointPtr& point : points)
    if (selection.contains({.name = point->name, .file = point->file, .line = point->line}))
      lines.push_back(point->line);
  return lines;
}

TEST(Selection, TakesEachKindOfName) {
  for (const char* name :
       {"push", "Stack::push", "ns::Stack<int>::push", "Stack::*", "ring.c:13", "ring.c:push"})
    EXPECT_THAT(selectedBy(name), ElementsAre(10)) << name;
  for (const char* name : {"*push", "ring.c", "src/ring.c", "*.c"})
    EXPECT_THAT(selectedBy(name), ElementsAre(10, 20)) << name;
  EXPECT_THAT(selectedBy("operator*"), ElementsAre(30));
  EXPECT_THAT(selectedBy("add"), ElementsAre(50));
}

TEST(Selection, ExplainsANameThatMeansNothing) {
  EXPECT_THAT(test::errorOf([] { selectedBy("ring_psh"); }),
              HasSubstr("did you mean 'ring_push'?"));
  EXPECT_THAT(test::errorOf([] { selectedBy("ring.c:18"); }),
              HasSubstr("nothing recorded matches"));
  EXPECT_THAT(test::errorOf([] { selectedBy("boot"); }),
              HasSubstr("skipped, so nothing is known of it: it is naked"));
}

} // namespace
} // namespace tacit::report
