// The encoding is a version and then the members of `Evidence` in order, as base/bytes.h writes
// them. Each list starts with its length.
#include "localize/evidence.h"

#include "base/error.h"

#include <algorithm>
#include <utility>

namespace tacit::localize {
namespace {

/// In version 1 lines have no mentions, and reals have the classes of integers.
constexpr std::uint64_t kEvidenceVersion = 2;

void put(ByteWriter& out, const Runs& runs) {
  out.number(runs.passed);
  out.number(runs.failed);
}

template <class Number>
void putList(ByteWriter& out, const std::vector<Number>& numbers) {
  out.number(numbers.size());
  for (const Number number : numbers) out.number(number);
}

void put(ByteWriter& out, const SiteValues& values) {
  out.number(values.classes.size());
  if (values.classes.empty()) return;
  put(out, values.reached);
  for (const ClassRuns& each : values.classes) {
    out.number(each.valueClass);
    for (const Runs& runs : {each.seen, each.lowest, each.highest}) put(out, runs);
  }
  const wire::Screen& screen = values.trained;
  for (const wire::Word word : {screen.highest, screen.lowest, screen.ones, screen.zeros})
    out.number(word);
  for (const wire::Word word : screen.bloom) out.number(word);
}

void put(ByteWriter& out, const RunRecord& run) {
  out.text(run.name);
  out.text(run.failure);
  out.number(run.covered.size());
  SiteId previous = 0;
  for (const SiteId site : run.covered) out.number(site - std::exchange(previous, site));
}

void put(ByteWriter& out, const Story& story) {
  out.number(story.run);
  out.number(story.events.size());
  for (const Event& event : story.events) {
    out.number(event.site);
    out.number(event.path);
    out.integer(event.value);
  }
  out.number(story.lastSteps.size());
  for (const std::vector<SiteId>& steps : story.lastSteps) putList(out, steps);
  putList(out, story.rows.points);
  putList(out, story.rows.words);
  out.number(story.rows.thinned ? 1 : 0);
}

/// Reads one encoding into evidence that may hold others, and so has ids of its own.
class EvidenceReader {
public:
  EvidenceReader(Evidence& into, std::string_view bytes)
      : into_(into), in_(bytes), firstRun_(into.runs.size()) {}

  void read() {
    const std::uint64_t version = in_.number();
    if (version == 0 || version > kEvidenceVersion) throw Error("its paths are from a newer Tacit");
    sites_ = into_.addSites(model::decodeSiteTable(in_, /*hasMentions=*/version > 1));
    for (std::size_t left = in_.count(); left > 0; --left) {
      const NodeId parent = pick(nodes_, in_.number());
      nodes_.push_back(into_.tree.extend(parent, site()));
      into_.tree.add(nodes_.back(), runs());
    }
    for (const SiteId id : sites_) {
      SiteValues added = values();
      if (version == 1 && into_.values[id].holdsReals) added.classes.clear();
      into_.values[id].merge(added);
    }
    for (std::size_t left = in_.count(); left > 0; --left) into_.runs.push_back(run());
    for (std::size_t left = in_.count(); left > 0; --left) into_.stories.push_back(story());
    for (std::size_t left = in_.count(); left > 0; --left) readBody(into_.bodies[in_.number()]);
    into_.cutRuns += half();
    if (!in_.atEnd()) throw Error("its paths go on after their end");
  }

private:
  static std::uint32_t pick(const std::vector<std::uint32_t>& ids, std::uint64_t index) {
    if (index >= ids.size()) throw Error("an index in its paths is out of range");
    return ids[index];
  }

  std::uint32_t half() { return static_cast<std::uint32_t>(in_.number(UINT32_MAX)); }
  SiteId site() { return pick(sites_, in_.number()); }
  Runs runs() { return {half(), half()}; }

  std::vector<std::uint64_t> words() {
    std::vector<std::uint64_t> list(in_.count());
    for (std::uint64_t& word : list) word = in_.number();
    return list;
  }

  SiteValues values() {
    SiteValues values;
    values.classes.resize(in_.count());
    if (values.classes.empty()) return values;
    values.reached = runs();
    for (ClassRuns& each : values.classes)
      each = {static_cast<std::uint8_t>(in_.number(UINT8_MAX)), runs(), runs(), runs()};
    wire::Screen& screen = values.trained;
    for (wire::Word* word : {&screen.highest, &screen.lowest, &screen.ones, &screen.zeros})
      *word = in_.number();
    for (wire::Word& word : screen.bloom) word = in_.number();
    return values;
  }

  RunRecord run() {
    RunRecord run{.name = std::string(in_.text()), .failure = std::string(in_.text())};
    run.covered.resize(in_.count());
    std::uint64_t index = 0;
    for (SiteId& id : run.covered) id = pick(sites_, index += half());
    if (!std::ranges::is_sorted(run.covered)) std::ranges::sort(run.covered);
    return run;
  }

  Story story() {
    Story story{.run = static_cast<std::uint32_t>(firstRun_ + half())};
    if (story.run >= into_.runs.size()) throw Error("a failure in its paths has no run");
    story.events.resize(in_.count());
    for (Event& event : story.events)
      event = {site(), pick(nodes_, in_.number()), static_cast<std::int64_t>(in_.integer())};
    story.lastSteps.resize(in_.count());
    for (std::vector<SiteId>& steps : story.lastSteps) {
      steps.resize(in_.count());
      for (SiteId& step : steps) step = site();
    }
    story.rows = {words(), words(), in_.number(1) != 0};
    return story;
  }

  void readBody(BodyPaths& body) {
    body.file = in_.text();
    body.function = in_.text();
    body.entered += runs();
    for (std::size_t left = in_.count(); left > 0; --left) {
      Runs& path = body.paths[in_.number()];
      path += runs();
    }
  }

  Evidence& into_;
  ByteReader in_;
  std::size_t firstRun_;
  std::vector<SiteId> sites_;
  std::vector<NodeId> nodes_ = {PathTree::kRoot};
};

} // namespace

std::vector<SiteId> Evidence::addSites(const model::SiteTable& table) {
  std::vector<SiteId> ids = program.add(table);
  values.resize(program.size());
  for (const SiteId id : ids) values[id].holdsReals = program.site(id).holdsReals();
  return ids;
}

Runs Evidence::totals() const {
  Runs totals;
  for (const RunRecord& run : runs) totals.count(run.failed());
  return totals;
}

bool Evidence::hasValues() const {
  return std::ranges::any_of(values,
                             [](const SiteValues& each) { return each.reached.passed > 0; });
}

std::string encode(const Evidence& evidence) {
  ByteWriter out;
  out.number(kEvidenceVersion);
  model::encode(out, evidence.program.table());
  const auto nodes = std::span(evidence.tree.nodes()).subspan(1);
  out.number(nodes.size());
  for (const PathTree::Node& node : nodes) {
    out.number(node.parent);
    out.number(node.last);
    put(out, node.executed);
  }
  for (const SiteValues& values : evidence.values) put(out, values);
  out.number(evidence.runs.size());
  for (const RunRecord& run : evidence.runs) put(out, run);
  out.number(evidence.stories.size());
  for (const Story& story : evidence.stories) put(out, story);
  out.number(evidence.bodies.size());
  for (const auto& [fingerprint, body] : evidence.bodies) {
    out.number(fingerprint);
    out.text(body.file);
    out.text(body.function);
    put(out, body.entered);
    out.number(body.paths.size());
    for (const auto& [hash, runs] : body.paths) {
      out.number(hash);
      put(out, runs);
    }
  }
  out.number(evidence.cutRuns);
  return out.bytes();
}

void mergeEncoded(Evidence& evidence, std::string_view bytes) {
  EvidenceReader(evidence, bytes).read();
}

} // namespace tacit::localize
