#include "model/contract.h"
#include "model/encoding.h"
#include "model/path.h"
#include "model/syntax.h"
#include "support/errors.h"

#include <gmock/gmock.h>

namespace tacit::model {
namespace {

using test::errorOf;
using testing::HasSubstr;

Point samplePoint() {
  Point point{.name = "f", .signature = "int f(char *s)", .file = "/a.c", .line = 3};
  const Type colour{.kind = Type::Kind::Enum,
                    .enumerators =
                        std::make_shared<std::vector<Enumerator>>(1, Enumerator{"RED", -2})};
  point.columns = {{.meaning = parse("strlen(s)"), .absentBit = 0},
                   {.time = Column::Time::Path, .meaning = parse("$g"), .type = colour}};
  point.fixedColumns = point.flagBits = 1;
  point.slots = 2;
  point.sequences = {{.object = name("s"), .field = "value", .length = 0}};
  point.views = {{.type = "T", .bases = {"B"}, .object = parse("*this")}};
  point.blocks = {
      {.statements = {Assign{0, parse("1.5 + 'a'")}, Load{1, parse("*s"), {1, 2}},
                      Store{parse("s[1]"), slot(1), {}}, Opaque{1, 1, {slot(0)}, {{}}, "g"},
                      Select{0, slot(1), null(), stringLiteral("x"), 1}},
       .end = Block::End::Switch,
       .value = slot(0),
       .successors = {1, 1},
       .cases = {{integer(4)}},
       .bit = 2},
      {}};
  return point;
}

std::string encoded(const Point& point) {
  return encode(
      Module{"m", {{"/a.c", "sum"}}, {std::make_shared<Point>(point)}, {{"h", "/a.c", 9, "asm"}}});
}

TEST(Encoding, ReadsBackWhatItWrote) {
  const std::string bytes = encoded(samplePoint());
  const Module module = decodeModule(bytes);
  EXPECT_EQ(encode(module), bytes);
  const Point& point = *module.points.at(0);
  EXPECT_EQ(point.columns[1].type.enumerators->at(0).name, "RED");
  EXPECT_EQ(point.columns[1].absentBit, kNone);
  EXPECT_EQ(print(std::get<Assign>(point.blocks[0].statements[0]).value), "1.5 + 'a'");
  EXPECT_EQ(module.skipped.at(0).reason, "asm");
}

TEST(Encoding, RefusesEveryTruncation) {
  const std::string bytes = encoded(samplePoint());
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_NE(errorOf([&] { decodeModule(bytes.substr(0, size)); }), "no error") << size;
}

TEST(Encoding, DamageIsRefusedOrLeavesAPointThatCanBeFollowed) {
  const std::string bytes = encoded(samplePoint());
  std::size_t refused = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    for (const int value : {0, 1, 2, 9, 0x7f, 0xff}) {
      std::string damaged = bytes;
      damaged[at] = static_cast<char>(value);
      Module module;
      if (errorOf([&] { module = decodeModule(damaged); }) != "no error") ++refused;
      for (const PointPtr& point : module.points) {
        const Path path = followKey(*point, std::vector<Word>(point->keyWords)).value();
        EXPECT_THAT(path.columns, testing::Each(testing::Lt(point->columns.size())));
      }
    }
  }
  EXPECT_GT(refused, bytes.size());
}

TEST(Encoding, NamesWhatIsMalformed) {
  const auto errorAfter = [](void (*damage)(Point&)) {
    Point point = samplePoint();
    damage(point);
    return errorOf([&] { decodeModule(encoded(point)); });
  };
  EXPECT_THAT(errorAfter([](Point& p) { p.slots = 1; }), HasSubstr("slot"));
  EXPECT_THAT(errorAfter([](Point& p) { p.blocks[0].bit = 64; }), HasSubstr("outside the key"));
  EXPECT_THAT(errorAfter([](Point& p) { p.blocks[0].successors[1] = 0; }), HasSubstr("order"));
  EXPECT_THAT(errorAfter([](Point& p) { p.blocks[1].value = call("old", {}); }),
              HasSubstr("arguments"));
}

TEST(Encoding, FingerprintFollowsTheBody) {
  Point edited = samplePoint();
  EXPECT_EQ(fingerprint(edited), fingerprint(samplePoint()));
  edited.blocks[0].cases[0][0] = integer(5);
  EXPECT_NE(fingerprint(edited), fingerprint(samplePoint()));
}

TEST(InvariantId, SurvivesAMoveAndTellsOverloadsApart) {
  const Invariant claim{.holds = parse("return == x")};
  const Contract contract{.name = "f", .signature = "int f(int x)", .file = "/a/a.c", .line = 3};
  const std::string id = invariantId(contract, claim);
  EXPECT_THAT(id, testing::MatchesRegex("[0-9a-f]{8}"));
  EXPECT_EQ(invariantId({.name = "f", .signature = "int f(int x)", .file = "/b/b.c"}, claim), id);
  EXPECT_NE(invariantId({.name = "f", .signature = "int f(long x)"}, claim), id);
  EXPECT_NE(invariantId(contract, {.when = parse("x"), .holds = claim.holds}), id);
}

} // namespace
} // namespace tacit::model
