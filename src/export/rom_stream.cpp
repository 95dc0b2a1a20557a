#include "export/rom_stream.h"

#include "model/encoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace tacit::exporting {
namespace {

using model::Word;

/// Nothing if the row is too short for the path that its key names.
std::optional<model::Path> pathOfRow(const model::Point& point, std::span<const Word> row) {
  if (row.size() < 1 + point.keyWords) return std::nullopt;
  std::optional<model::Path> path = model::followKey(point, row.subspan(1, point.keyWords));
  return path && row.size() >= 1 + point.keyWords + path->columns.size() ? path : std::nullopt;
}

/// The key bit and the site of each watched predicate in a block.
std::vector<std::pair<std::uint32_t, std::uint32_t>> predicatesIn(const RomPoint& sites,
                                                                  model::BlockId block) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> found;
  for (auto each = sites.predicates.lower_bound({block, 0});
       each != sites.predicates.end() && each->first.first == block; ++each)
    found.emplace_back(each->first.second, each->second);
  return found;
}

/// A row holds a value extended to a word.
Word extended(Word word, const model::Type& type) {
  const unsigned spare = 64 - std::min<unsigned>(type.bits, 64);
  const Word high = word << spare;
  const bool isSigned = type.isIntegral() && type.isSigned;
  return isSigned ? static_cast<Word>(static_cast<std::int64_t>(high) >> spare) : high >> spare;
}

/// Another path has other values, which a row of the old one must at least hold in their types.
void extendAll(const model::Point& point, const model::Path& path, std::span<Word> values) {
  for (std::size_t i = point.fixedColumns; i < path.columns.size(); ++i)
    if (const model::Type& type = point.columns[path.columns[i]].type; !type.isFloat())
      values[i] = extended(values[i], type);
}

bool isSameObligation(const check::Obligation& a, const check::Obligation& b) {
  return a.line == b.line && a.onEntry == b.onEntry && a.invariant.holds == b.invariant.holds;
}

} // namespace

void Stream::append(const Stream& other) {
  text += other.text;
  for (const auto& [row, invariant] : other.violations)
    violations.emplace_back(rows + row, invariant);
  rows += other.rows;
  corrupted += other.corrupted;
  passedOver += other.passedOver;
  unfinished += other.unfinished;
}

std::string Stream::verdictsText() const {
  std::string lines;
  for (const auto& [row, invariant] : violations) lines += fmt::format("{} {}\n", row, invariant);
  return lines;
}

void StreamWriter::addModule(const std::string& program, std::uint32_t firstPoint,
                             const model::ModulePtr& module) {
  checker_.addModule(program, firstPoint, module);
  for (std::uint32_t i = 0; i < module->points.size(); ++i) {
    const model::Point& point = *module->points[i];
    if (const auto found = rom_.points.find(model::fingerprint(point)); found != rom_.points.end())
      watched_[firstPoint + i] = {.point = &point, .sites = &found->second};
    else
      watched_.erase(firstPoint + i);
  }
}

void StreamWriter::addRows(std::uint32_t thread, std::span<const Word> rows) {
  while (!rows.empty()) {
    const auto header = std::bit_cast<wire::RowHeader>(rows.front());
    if (header.words == 0 || header.words > rows.size()) return;
    const auto watched = watched_.find(header.point);
    const std::span<const Word> row = rows.first(header.words);
    rows = rows.subspan(header.words);
    if (watched == watched_.end()) continue;
    if (header.unfinished != 0)
      ++stream_.unfinished;
    else if (stream_.rows >= options_.rows)
      ++stream_.passedOver;
    else
      addRow(watched->second, thread, {row.begin(), row.end()});
  }
}

void StreamWriter::addRow(Watched& watched, std::uint32_t thread, std::vector<Word> row) {
  const model::Point& point = *watched.point;
  if (!pathOfRow(point, row)) return;
  // Unlike a distribution's, this use of the generator is the same with every library.
  const double chance = static_cast<double>(random_() >> 11U) * 0x1p-53;
  if (chance < options_.corrupt && flipBit(watched, row)) ++stream_.corrupted;

  const model::Path path = *pathOfRow(point, row);
  const std::span<const Word> key = std::span(row).subspan(1, point.keyWords);
  const auto commitPredicates = [&](model::BlockId block) {
    for (const auto& [bit, site] : predicatesIn(*watched.sites, block))
      commit(site, 0, model::keyBit(key, bit));
  };
  commitPredicates(model::kNone);
  for (const model::Path::Step& step : path.steps) commitPredicates(step.block);
  for (std::size_t i = 0; i < path.columns.size(); ++i)
    if (const auto site = watched.sites->inputs.find(path.columns[i]);
        site != watched.sites->inputs.end())
      commit(site->second, row[1 + key.size() + i], false);
  commit(watched.sites->end, 0, false);

  checker_.addRows(thread, row);
  noteVerdict(watched);
  ++stream_.rows;
}

bool StreamWriter::flipBit(const Watched& watched, std::vector<Word>& row) {
  const model::Point& point = *watched.point;
  const model::Path path = *pathOfRow(point, row);
  const std::span<Word> key = std::span(row).subspan(1, point.keyWords);
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < path.columns.size(); ++i)
    if (watched.sites->inputs.contains(path.columns[i]) &&
        !model::isAbsent(point.columns[path.columns[i]], key))
      positions.push_back(i);
  std::vector<std::uint32_t> branches;
  for (const model::Path::Step& step : path.steps)
    for (const auto& [bit, site] : predicatesIn(*watched.sites, step.block))
      branches.push_back(bit);
  if (positions.empty() && branches.empty()) return false;

  const std::size_t choice = random_() % (positions.size() + branches.size());
  if (choice < positions.size()) {
    const model::Type& type = point.columns[path.columns[positions[choice]]].type;
    Word& value = row[1 + key.size() + positions[choice]];
    value = extended(value ^ (Word{1} << (random_() % std::min<unsigned>(type.bits, 64))), type);
    return true;
  }
  std::vector<Word> diverted = row;
  const std::uint32_t bit = branches[choice - positions.size()];
  diverted[1 + (bit / 64)] ^= Word{1} << (bit % 64);
  const std::optional<model::Path> other = pathOfRow(point, diverted);
  if (!other) return false;
  extendAll(point, *other, std::span(diverted).subspan(1 + key.size()));
  row = std::move(diverted);
  return true;
}

void StreamWriter::commit(std::uint32_t site, Word value, bool taken) {
  const Word word = value & (~Word{0} >> (64 - rom_.shape.width));
  stream_.text += fmt::format("{:08x} {:x} {:d}\n", programCounterOf(site), word, taken);
}

void StreamWriter::noteVerdict(Watched& watched) {
  const check::RunChecker::Visited& visited = checker_.visited().at(watched.point);
  watched.broken.resize(visited.outcomes.size());
  std::set<std::uint32_t> broken;
  for (std::size_t i = 0; i < visited.outcomes.size(); ++i) {
    if (std::exchange(watched.broken[i], visited.outcomes[i].broken) == visited.outcomes[i].broken)
      continue;
    for (const std::uint32_t invariant : watched.sites->invariants)
      if (isSameObligation(rom_.invariants[invariant].obligation, visited.checks->obligations()[i]))
        broken.insert(invariant);
  }
  for (const std::uint32_t invariant : broken)
    stream_.violations.emplace_back(stream_.rows, invariant);
}

} // namespace tacit::exporting
