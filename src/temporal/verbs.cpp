#include "temporal/verbs.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

namespace tacit::temporal {
namespace {

struct Family {
  std::vector<std::string_view> openers;
  std::vector<std::string_view> closers;
};

const std::array<Family, 5>& families() {
  static const std::array<Family, 5> table = {{
      {{"create",    "new",    "make",   "alloc", "allocate",   "realloc",    "dup",   "strdup",
        "duplicate", "clone",  "parse",  "init",  "initialize", "initialise", "setup", "open",
        "connect",   "socket", "accept", "load",  "acquire",    "ref",        "retain"},
       {"delete", "destroy", "free", "release", "dispose", "close", "end", "cleanup", "deinit",
        "fini", "finalize", "teardown", "unref", "join", "shutdown"}},
      {{"lock", "trylock", "timedlock", "rdlock", "wrlock", "acquire"}, {"unlock", "release"}},
      {{"begin", "start", "enter"}, {"end", "stop", "finish", "commit", "leave", "exit"}},
      {{"push", "enqueue"}, {"pop", "dequeue"}},
      {{"login", "request"}, {"logout", "response", "reply"}},
  }};
  return table;
}

std::vector<std::string> wordsOf(std::string_view name) {
  std::vector<std::string> words;
  unsigned char previous = 0;
  for (const unsigned char c : name) {
    if (std::isalpha(c) != 0) {
      if (std::isalpha(previous) == 0 || (std::isupper(c) != 0 && std::islower(previous) != 0))
        words.emplace_back();
      words.back() += static_cast<char>(std::tolower(c));
    } else if (std::isdigit(c) != 0) {
      words.emplace_back(1, static_cast<char>(c));
    }
    previous = c;
  }
  return words;
}

/// What is left of `word` if it has the verb as C runs words together: `fopen`, `opendir`.
std::optional<std::string_view> without(std::string_view word, std::string_view verb) {
  constexpr std::array<std::string_view, 5> kJoiners = {"open", "close", "alloc", "free", "new"};
  if (word == verb) return "";
  if (std::ranges::find(kJoiners, verb) == kJoiners.end()) return std::nullopt;
  if (word.starts_with(verb)) return word.substr(verb.size());
  if (word.substr(1) == verb) return verb == "alloc" ? "" : word.substr(0, 1);
  return std::nullopt;
}

} // namespace

Verbs::Verbs(std::string_view name) : words_(wordsOf(name)) {
  constexpr unsigned kLifetime = 1;
  if (const std::size_t scope = name.rfind("::"); scope != std::string_view::npos) {
    const std::string_view member = name.substr(scope + 2);
    if (member.starts_with('~')) closes_ = kLifetime;
    if (!member.empty() && name.substr(0, scope).ends_with(member)) opens_ = kLifetime;
  }
  for (const std::string& word : words_) {
    std::string_view rest = word;
    const auto look = [&](const std::vector<std::string_view>& verbs, unsigned& found,
                          unsigned bit) {
      for (const std::string_view verb : verbs) {
        const auto left = without(word, verb);
        if (!left) continue;
        found |= bit;
        rest = *left;
      }
    };
    for (unsigned bit = 1; const Family& family : families()) {
      look(family.openers, opens_, bit);
      look(family.closers, closes_, bit);
      bit *= 2;
    }
    subject_ += rest;
    for (const std::string_view prefix : {"un", "de", "dis"})
      if (word.starts_with(prefix) && word.size() > prefix.size() + 2)
        negated_.push_back(word.substr(prefix.size()));
  }
}

bool Verbs::isNegatedBy(const Verbs& later) const {
  return std::ranges::find_first_of(later.negated_, words_) != later.negated_.end();
}

bool Verbs::isUndoneBy(const Verbs& later) const {
  return (opens() && (opens_ & later.closes_) != 0) || isNegatedBy(later);
}

bool Verbs::isMirroredBy(const Verbs& later) const {
  if (!isUndoneBy(later)) return false;
  if (subject_ == later.subject_) return true;
  const auto agree = [&](const std::string& ours, const std::string& theirs) {
    return theirs.ends_with(ours);
  };
  return isNegatedBy(later) && std::ranges::equal(words_, later.words_, agree);
}

} // namespace tacit::temporal
