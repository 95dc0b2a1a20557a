#include "report/selection.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include <fnmatch.h>

namespace tacit::report {
namespace {

using Kind = model::Contract::Kind;

struct Candidate {
  Kind kind = Kind::Function;
  std::string name;
  std::string signature;
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t lastLine = 0;
  const model::Skipped* skipped = nullptr;
};

using Matches = std::vector<const Candidate*>;

std::vector<Candidate> candidatesOf(std::span<const model::PointPtr> points,
                                    std::span<const model::Skipped> skipped) {
  std::vector<Candidate> candidates;
  for (const model::PointPtr& point : points) {
    std::uint32_t lastLine = point->line;
    for (const model::Block& block : point->blocks) lastLine = std::max(lastLine, block.line);
    const Kind kind = point->kind == model::Point::Kind::Loop ? Kind::Loop : Kind::Function;
    candidates.push_back({kind, point->name, point->signature, point->file, point->line, lastLine});
    for (const model::TypeView& view : point->views)
      candidates.push_back({Kind::Type, view.type, "", view.file, view.line, view.line});
  }
  for (const model::Skipped& each : skipped)
    candidates.push_back({Kind::Function, each.name, "", each.file, each.line, each.line, &each});
  return candidates;
}

/// Without template arguments, or the parameter list that an imported name has.
std::string bareName(std::string_view name) {
  std::string bare;
  unsigned depth = 0;
  for (const char c : name.substr(0, name.find("operator"))) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) bare += c;
    if ((c == '>' || c == ')') && depth > 0) --depth;
  }
  return bare.append(name.substr(std::min(name.find("operator"), name.size())));
}

/// The text, and what follows each separator in it.
std::vector<std::string> endingsOf(const std::string& text, std::string_view separators) {
  std::vector<std::string> endings = {text};
  unsigned depth = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] == '<' || text[at] == '(') ++depth;
    if ((text[at] == '>' || text[at] == ')') && depth > 0) --depth;
    if (depth == 0 && separators.find(text[at]) != std::string::npos && text[at + 1] != ':')
      endings.push_back(text.substr(at + 1));
  }
  return endings;
}

std::vector<std::string> namesOf(const Candidate& candidate) {
  std::vector<std::string> names = endingsOf(candidate.name, ":. ");
  std::ranges::move(endingsOf(bareName(candidate.name), ":. "), std::back_inserter(names));
  return names;
}

bool anyMatches(const std::vector<std::string>& texts, const std::string& wanted, bool asGlob) {
  return std::ranges::any_of(texts, [&](const std::string& text) {
    return asGlob ? ::fnmatch(wanted.c_str(), text.c_str(), 0) == 0 : text == wanted;
  });
}

bool isInFile(const Candidate& candidate, const std::string& wanted, bool asGlob) {
  if (candidate.file.empty()) return false;
  if (anyMatches(endingsOf(candidate.file, "/"), wanted, asGlob)) return true;
  std::error_code missing;
  return wanted.find('/') != std::string::npos &&
         std::filesystem::equivalent(wanted, candidate.file, missing);
}

/// The points that start on the line, or else the innermost that contain it.
Matches atLine(Matches inFile, std::uint32_t line) {
  std::erase_if(inFile, [&](const Candidate* c) { return line < c->line || line > c->lastLine; });
  if (inFile.empty()) return inFile;
  const std::uint32_t start = std::ranges::max(inFile, {}, &Candidate::line)->line;
  std::erase_if(inFile, [&](const Candidate* c) { return c->line != start; });
  return inFile;
}

Matches matching(const std::vector<Candidate>& candidates, const std::string& wanted, bool asGlob) {
  const auto where = [&](const auto& test) {
    Matches matches;
    for (const Candidate& candidate : candidates)
      if (test(candidate)) matches.push_back(&candidate);
    return matches;
  };
  Matches found = where([&](const Candidate& each) {
    return each.signature == wanted || anyMatches(namesOf(each), wanted, asGlob);
  });
  if (found.empty())
    found = where([&](const auto& each) { return isInFile(each, wanted, asGlob); });
  const std::size_t colon = wanted.find(':');
  if (!found.empty() || colon == std::string::npos) return found;

  found = where([&](const auto& each) { return isInFile(each, wanted.substr(0, colon), asGlob); });
  const std::string rest = wanted.substr(colon + 1);
  std::uint32_t line = 0;
  if (std::from_chars(rest.data(), rest.data() + rest.size(), line).ec == std::errc())
    return atLine(found, line);
  std::erase_if(found, [&](const Candidate* c) { return !anyMatches(namesOf(*c), rest, asGlob); });
  return found;
}

[[noreturn]] void failUnknown(const std::string& wanted, const std::vector<Candidate>& candidates) {
  std::vector<std::string> known;
  for (const Candidate& candidate : candidates) {
    std::ranges::move(namesOf(candidate), std::back_inserter(known));
    known.push_back(std::filesystem::path(candidate.file).filename().string());
  }
  throw Error("nothing recorded matches '" + wanted + "'" +
              suggestion(wanted, known,
                         "; check that a passing run reaches it, or see 'tacit show --all'"));
}

} // namespace

Selection::Selection(std::span<const std::string> names, std::span<const model::PointPtr> points,
                     std::span<const model::Skipped> skipped)
    : everything_(names.empty()) {
  if (everything_) {
    skipped_.assign(skipped.begin(), skipped.end());
    return;
  }
  const std::vector<Candidate> candidates = candidatesOf(points, skipped);
  std::set<model::Skipped> chosenSkipped;
  for (const std::string& name : names) {
    // `operator*` is a name before it is a glob.
    Matches matches = matching(candidates, name, false);
    if (matches.empty()) matches = matching(candidates, name, true);
    if (matches.empty()) failUnknown(name, candidates);
    if (std::ranges::all_of(matches, &Candidate::skipped))
      throw Error("'" + matches[0]->name +
                  "' was skipped, so nothing is known of it: " + matches[0]->skipped->reason);
    for (const Candidate* each : matches) {
      if (each->skipped)
        chosenSkipped.insert(*each->skipped);
      else
        chosen_.emplace(each->kind, each->name, each->file, each->line);
    }
  }
  skipped_.assign(chosenSkipped.begin(), chosenSkipped.end());
}

bool Selection::contains(const model::Contract& contract) const {
  return everything_ ||
         chosen_.contains({contract.kind, contract.name, contract.file, contract.line});
}

} // namespace tacit::report
