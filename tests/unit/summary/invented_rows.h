// Points and rows made up from a seed, with the regularities that real ones have and rare breaks
// in them.
#pragma once

#include "summary/folder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <random>
#include <utility>

namespace tacit::summary::invented {

using Row = std::vector<Word>;
using Rows = std::vector<Row>;
using Time = model::Column::Time;

inline constexpr model::Type::Kind kPointer = model::Type::Kind::Pointer;
inline constexpr model::Type::Kind kFloat = model::Type::Kind::Float;

inline model::Column column(const std::string& name, Time time = Time::Entry,
                            model::Type type = {}) {
  return {.time = time, .meaning = model::name(name), .type = std::move(type), .comparability = 1};
}

/// With `branches` conditions in a row. Each adds a path column when it is true.
inline model::Point pointWith(std::vector<model::Column> fixed, std::uint32_t branches = 0,
                              std::uint32_t flagBits = 0) {
  model::Point point{.name = "f", .columns = std::move(fixed), .flagBits = flagBits};
  point.fixedColumns = static_cast<std::uint32_t>(point.columns.size());
  point.keyWords = ((flagBits + branches) / 64) + 1;
  for (std::uint32_t i = 0; i < branches; ++i) {
    point.blocks.push_back({.end = model::Block::End::Choice,
                            .successors = {(2 * i) + 2, (2 * i) + 1},
                            .bit = flagBits + i});
    point.blocks.push_back({.statements = {model::Opaque{.column = point.fixedColumns + i}},
                            .end = model::Block::End::Jump,
                            .successors = {(2 * i) + 2}});
    point.columns.push_back(column("t" + std::to_string(i), Time::Path));
  }
  point.blocks.emplace_back();
  return point;
}

inline model::ModulePtr moduleOf(const std::vector<model::Point>& points) {
  model::Module module{.name = "a.c"};
  for (const model::Point& point : points)
    module.points.push_back(std::make_shared<const model::Point>(point));
  return std::make_shared<const model::Module>(std::move(module));
}

/// `words` are the key and the values.
inline Row rowOf(std::uint32_t point, Row words, bool unfinished = false) {
  const wire::RowHeader header{
      .point = point, .words = words.size() + 1, .unfinished = unfinished ? 1U : 0U};
  words.insert(words.begin(), std::bit_cast<Word>(header));
  return words;
}

inline void feed(Folder& folder, const model::ModulePtr& module, std::span<const Row> rows,
                 const std::string& program = "/bin/a") {
  folder.addModule(program, 0, module);
  for (const Row& row : rows) folder.addRows(0, row);
}

inline Summaries fold(const model::ModulePtr& module, std::span<const Row> rows,
                      const FolderOptions& options = {}) {
  Row together;
  for (const Row& row : rows) together.insert(together.end(), row.begin(), row.end());
  Folder folder(options);
  // The reference gets them one by one, which also keeps it off the shortcuts.
  feed(folder, module, options.batched ? std::span(&std::as_const(together), 1) : rows);
  return folder.finish();
}

inline bool same(const Summaries& a, const Summaries& b) {
  const auto sameGroup = [](const Group& x, const Group& y) {
    return x.key == y.key && x.unfinished == y.unfinished && x.facts == y.facts;
  };
  return std::ranges::equal(a, b, [&](const auto& x, const auto& y) {
    return x.first == y.first && x.second.keptBits == y.second.keptBits &&
           std::ranges::equal(x.second.groups, y.second.groups, sameGroup);
  });
}

class Program {
public:
  Program(std::uint64_t seed, std::uint32_t points, std::uint32_t branches) : random_(seed) {
    std::vector<model::Point> described;
    for (std::uint32_t i = 0; i < points; ++i) {
      described.push_back(inventPoint(branches));
      described.back().line = i;
      std::vector<Habit>& habits = habits_.emplace_back(described.back().columns.size());
      for (Habit& habit : habits) habit = {below(12), number(), below(9), random_(), random_()};
    }
    module_ = moduleOf(described);
    rarity_ = std::array<Word, 3>{400, 4000, 1U << 30U}[below(3)];
    variety_ = std::array<Word, 3>{5, 40, 1U << 30U}[below(3)];
  }

  const model::ModulePtr& module() const { return module_; }

  Rows run(std::size_t count) {
    Rows rows;
    for (std::size_t i = 0; i < count; ++i) rows.push_back(inventRow());
    return rows;
  }

private:
  struct Habit {
    Word kind = 0;
    Word base = 0;
    Word step = 0;
    /// They choose earlier columns.
    Word first = 0;
    Word second = 0;
  };

  Word below(Word limit) { return random_() % limit; }

  Word number() {
    constexpr Word kTop = Word{1} << 63U;
    constexpr std::array<Word, 8> kEdges = {0,        0, ~Word{0},   kTop,
                                            kTop - 1, 1, kTop >> 2U, 0x7ffc00001000};
    return below(4) == 0 ? below(9) - 4 : kEdges[below(kEdges.size())];
  }

  model::Point inventPoint(std::uint32_t branches) {
    std::vector<model::Column> fixed;
    const Word entries = 1 + below(6);
    for (Word i = 0, count = entries + below(6); i < count; ++i) {
      const std::array<model::Type, 6> types = {
          {{}, {}, {.bits = 32}, {.isSigned = false}, {.kind = kPointer}, {.kind = kFloat}}};
      const bool isEntry = i < entries;
      fixed.push_back(column("v" + std::to_string(isEntry ? i : i - entries),
                             isEntry ? Time::Entry : Time::Exit, types[below(types.size())]));
    }
    fixed[below(fixed.size())].absentBit = 0;
    model::Point point = pointWith(std::move(fixed), branches, 1);
    if (below(2) == 0) point.kind = model::Point::Kind::Loop;
    return point;
  }

  /// `chance` is all that the value has of its own.
  Word valueFor(const Habit& habit, const Row& earlier, Word chance) const {
    const Word a = earlier.empty() ? 0 : earlier[habit.first % earlier.size()];
    const Word b = earlier.empty() ? 0 : earlier[habit.second % earlier.size()];
    switch (habit.kind) {
    case 0: return habit.base;
    case 1: return a;
    case 2: return a + habit.step - 4;
    case 3: return habit.base + (clock_ * (habit.step - 4));
    case 4: return habit.base + (chance % (habit.step + 2) * 3);
    case 5: return (chance % 300 * habit.step) - (150 * habit.step);
    case 6: return (a * (habit.step - 4)) + b;
    case 7: return std::min(static_cast<std::int64_t>(a), static_cast<std::int64_t>(b));
    case 8: return std::bit_cast<Word>(static_cast<double>(chance % 200) - 100);
    case 9: return a + (chance % 500) + habit.step - 4;
    case 10: return chance;
    default: return (chance % 400) - 200;
    }
  }

  Word oddValue(Word usual) {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    return std::array{usual + 1, usual - 1, usual ^ (Word{1} << 63U), number(),
                      std::bit_cast<Word>(kNan)}[below(5)];
  }

  Row inventRow() {
    const auto id = static_cast<std::uint32_t>(below(habits_.size()));
    const model::Point& point = *module_->points[id];
    Row key(point.keyWords);
    for (Word& word : key) word = random_();
    cutKey(key, point.flagBits + static_cast<std::uint32_t>(point.blocks.size() / 2));
    if (below(8) != 0) key[0] &= ~Word{1};
    const bool unfinished = below(50) == 0;
    std::vector<model::ColumnId> columns = model::followKey(point, key).value().columns;
    if (unfinished) columns.resize(point.fixedColumns);

    ++clock_;
    Word chance = below(variety_);
    Row values;
    for (const model::ColumnId each : columns) {
      chance = mixHash(chance, each + 1);
      const Word usual = valueFor(habits_[id][each], values, chance);
      const Word value = below(rarity_) == 0 ? oddValue(usual) : usual;
      values.push_back(model::isAbsent(point.columns[each], key) ? 0 : value);
    }
    key.insert(key.end(), values.begin(), values.end());
    return rowOf(id, std::move(key), unfinished);
  }

  std::mt19937_64 random_;
  model::ModulePtr module_;
  std::vector<std::vector<Habit>> habits_;
  Word clock_ = 0;
  /// One value in this many breaks its habit.
  Word rarity_ = 0;
  /// How many different choices a row can make.
  Word variety_ = 0;
};

} // namespace tacit::summary::invented
