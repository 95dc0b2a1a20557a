#include "export/spin.h"

#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <fmt/core.h>
#include <map>
#include <set>

namespace tacit::exporting {
namespace {

using model::Fault;
using model::Scope;

/// Promela's words, its formulas' operators, and C's words, since Spin writes C.
constexpr std::string_view kReservedInSpin =
    " active assert atomic bit bool break byte c_code c_decl c_expr c_state c_track chan "
    "d_proctype "
    "d_step D_proctype do else empty enabled eval false fi for full get_priority goto hidden if in "
    "init inline int len local ltl mtype nempty never nfull notrace np_ od of pc_value pid printf "
    "printm priority proctype provided return run select set_priority short show skip timeout "
    "trace "
    "true typedef unless unsigned xr xs U V W X always equivalent eventually implies next release "
    "stronguntil until weakuntil auto case char const continue default double enum extern float "
    "long register signed sizeof static struct switch union void volatile while linux unix ";

/// Gives each text an identifier of its own.
class SpinNames {
public:
  const std::string& of(const std::string& text) {
    std::string& name = names_[text];
    if (!name.empty()) return name;
    std::string stem;
    for (const unsigned char c : text) {
      if (c < 0x80 && std::isalnum(c) != 0)
        stem += static_cast<char>(c);
      else if (!stem.empty() && !stem.ends_with('_'))
        stem += '_';
    }
    constexpr std::size_t kLongestStem = 80;
    stem.resize(std::min(stem.size() - (stem.ends_with('_') ? 1 : 0), kLongestStem));
    if (stem.empty() || std::isdigit(static_cast<unsigned char>(stem[0])) != 0) stem.insert(0, "e");
    if (kReservedInSpin.find(' ' + stem + ' ') != std::string_view::npos) stem += '_';
    name = stem;
    for (unsigned copy = 2; !used_.insert(name).second; ++copy)
      name = fmt::format("{}_{}", stem, copy);
    return name;
  }

private:
  std::map<std::string, std::string> names_;
  std::set<std::string> used_;
};

/// Nothing in it can end the comment, start another, or join two lines.
std::string spinComment(std::string_view text) {
  std::string safe;
  for (const char c : harmless(text)) {
    if ((c == '/' && safe.ends_with('*')) || (c == '*' && safe.ends_with('/'))) safe += ' ';
    safe += c;
  }
  return "/* " + safe + " */\n";
}

/// With no "next", since a proposition may stay true for any number of steps.
std::string formulaAgainst(Fault fault, const std::string& first, const std::string& second) {
  switch (fault) {
  case Fault::Unanswered: return fmt::format("[] ({} -> <> {})", first, second);
  case Fault::Repeated: return fmt::format("[] ({0} -> ({0} U (!{0} U {1})))", first, second);
  case Fault::Early: return fmt::format("!(!{} U {})", first, second);
  case Fault::Doubled:
    return fmt::format("[] ({0} -> [] !({1} && (!{0} U (!{1} && !{0} && (!{0} U {1})))))", first,
                       second);
  default: return fmt::format("[] ({} -> [] !{})", first, second);
  }
}

class MonitorWriter {
public:
  explicit MonitorWriter(std::span<const model::Rule> rules) {
    for (const model::Rule& rule : rules) add(rule);
  }

  std::string text() {
    std::string out = std::string(kPrelude) + declarations_;
    for (const auto& [event, handler] : handlers_)
      out +=
          fmt::format("\n{}inline event_{}({}) {{\n  atomic {{\n{}  }}\n}}\n", spinComment(event),
                      names_.of(event), handler.takesObject ? "tacit_object" : "", handler.body);
    return out + "\nltl tacit_answered { [] <> (tacit_awaited <= 0) }\n";
  }

private:
  static constexpr std::string_view kPrelude =
      R"(/* Rules on the order of events, from 'tacit export --as promela'. Include this file in a model,
   call event_NAME() wherever that event happens, and run: spin -run -a model.pml
   An event that has a rule per object takes the object's number, from 0. */

#ifndef TACIT_OBJECTS
#define TACIT_OBJECTS 4
#endif
#ifndef TACIT_THREADS
#define TACIT_THREADS 8
#endif

/* Where a rule stands in one trace, thread or object. */
#define TACIT_IDLE 0
#define TACIT_OPEN 1
#define TACIT_ANSWERED 2

/* Each run follows one freely chosen event that needs an answer: 0 before it, -1 once it has one. */
int tacit_awaited;
)";

  struct Handler {
    bool takesObject = false;
    std::string body;
  };

  void add(const model::Rule& rule) {
    constexpr std::array kSizes = {"1", "TACIT_THREADS", "TACIT_OBJECTS"};
    constexpr std::array kIndexes = {"0", "_pid", "(tacit_object)"};
    const auto scope = static_cast<std::size_t>(rule.scope);
    const std::string& array = names_.of("rule " + model::ruleText(rule));
    declarations_ += fmt::format("\n{}byte {}[{}];\n", spinComment(model::meaningOf(rule)), array,
                                 kSizes[scope]);
    const std::string state = fmt::format("{}[{}]", array, kIndexes[scope]);
    const std::string ticket = fmt::format("{} * 256 + {}", ++rules_, kIndexes[scope]);
    const auto refuse = [&](Fault fault, std::string_view when) {
      return forbids(rule.pattern, fault) ? fmt::format("    assert({} != {});\n", state, when)
                                          : "";
    };
    const bool awaits = forbids(rule.pattern, Fault::Unanswered);

    Handler& first = handlers_[rule.first];
    first.body += refuse(Fault::Repeated, "TACIT_OPEN") + "    " + state + " = TACIT_OPEN;\n";
    if (awaits)
      first.body +=
          fmt::format("    if :: tacit_awaited == 0 -> tacit_awaited = {} :: skip fi;\n", ticket);

    Handler& second = handlers_[rule.second];
    second.body += refuse(Fault::Early, "TACIT_IDLE") + refuse(Fault::Doubled, "TACIT_ANSWERED") +
                   refuse(Fault::Follows, "TACIT_OPEN");
    second.body +=
        fmt::format("    {0} = ({0} == TACIT_IDLE -> TACIT_IDLE : TACIT_ANSWERED);\n", state);
    if (awaits)
      second.body +=
          fmt::format("    tacit_awaited = (tacit_awaited == {} -> -1 : tacit_awaited);\n", ticket);
    first.takesObject |= rule.scope == Scope::Object;
    second.takesObject |= rule.scope == Scope::Object;
  }

  SpinNames names_;
  unsigned rules_ = 0;
  std::string declarations_;
  std::map<std::string, Handler> handlers_;
};

} // namespace

std::string rulesAsLtl(std::span<const model::Rule> rules) {
  std::string out =
      R"(/* Rules on the order of events, from 'tacit export --as ltl'. The model defines a proposition for
   each event, true from when it happens until it is cleared or the next event happens. Two events of
   one kind need a state between them in which it is false. For a rule per thread or per object, let
   the propositions speak of one. Check each claim with: spin -run -a -ltl NAME model.pml */
)";
  SpinNames names;
  for (const model::Rule& rule : rules) {
    names.of(rule.first);
    names.of(rule.second);
  }
  for (const model::Rule& rule : rules) {
    std::vector<std::string> parts;
    for (const Fault fault : model::kFaults) {
      // Against repeats, the formula already asks for an answer.
      const bool isImplied = fault == Fault::Unanswered && forbids(rule.pattern, Fault::Repeated);
      if (forbids(rule.pattern, fault) && !isImplied)
        parts.push_back('(' + formulaAgainst(fault, names.of(rule.first), names.of(rule.second)) +
                        ')');
    }
    out += fmt::format("\n{}ltl {} {{ {} }}\n", spinComment(model::ruleText(rule)),
                       names.of(model::ruleText(rule)), joined(parts, " && "));
  }
  return out;
}

std::string rulesAsPromela(std::span<const model::Rule> rules) {
  return MonitorWriter(rules).text();
}

} // namespace tacit::exporting
