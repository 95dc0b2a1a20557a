#include "annotate/keepsakes.h"

#include "annotate/tokens.h"
#include "model/spelling.h"

#include <ranges>

namespace tacit::annotate {
namespace {

/// `count` for `r->count`.
std::string lastNameIn(std::string_view code) {
  std::string name = "value";
  for (Token token = tokenAt(code, 0); !token.text.empty(); token = tokenAt(code, token.end()))
    if (model::identifierLength(token.text) == token.text.size()) name = token.text;
  // Two underscores in a row are reserved.
  name.erase(0, std::min(name.find_first_not_of('_'), name.size() - 1));
  return name.substr(0, name.find_last_not_of('_') + 1);
}

std::string typeToHold(const Term& term) {
  switch (term.kind) {
  case Term::Kind::Signed: return "long";
  case Term::Kind::Unsigned:
  case Term::Kind::Address: return "size_t";
  case Term::Kind::Real: return "double";
  case Term::Kind::Pointer: return "__typeof__(&*" + term.code + ')';
  default: return "tacit_int";
  }
}

} // namespace

std::string Keepsakes::add(const std::string& type, const std::string& stem,
                           const std::string& value) {
  if (const auto same = std::ranges::find(all_, value, &Keepsake::value);
      same != all_.end() && same->type == type)
    return same->name;
  const std::string base = "tacit" + suffix_ + '_' + stem;
  std::string name = base;
  for (int count = 2; std::ranges::find(all_, name, &Keepsake::name) != all_.end(); ++count)
    name = base + '_' + std::to_string(count);
  all_.push_back({type, name, value});
  return name;
}

Condition Keepsakes::keep(const Condition& condition) {
  Condition simple = condition.simplified();
  if (simple.isConstant(false) || (simple.isConstant(true) && suffix_.empty())) return simple;
  const std::string name = add("int", simple.isConstant(true) ? "again" : "when", simple.code());
  return {name, '!' + name};
}

Term Keepsakes::keep(Term term, const Condition& guard) {
  if (term.isLiteral || term.code == "this") return term;
  if (term.kind == Term::Kind::Nominal) term = widened(std::move(term));
  if (term.kind == Term::Kind::Pointer &&
      (!suffix_.empty() || term.type->is(SourceType::Kind::Void) ||
       term.type->is(SourceType::Kind::Other)))
    term = addressOf(std::move(term));
  const bool isPlain = model::identifierLength(term.code) == term.code.size();
  // The assertion tests the guard anyway, so only a read of memory needs it here.
  term.present = keep(isPlain ? term.present : guard && term.present);
  const bool isSure = term.present.isConstant(true) || term.present.code().ends_with("_again");
  const std::string nothing = term.kind == Term::Kind::Pointer ? "NULL" : "0";
  term.code = add(typeToHold(term), "old_" + lastNameIn(term.code),
                  isSure ? term.code : term.present.code() + " ? " + term.code + " : " + nothing);
  return term;
}

std::vector<Keepsake> Keepsakes::neededBy(std::string code) const {
  std::vector<Keepsake> needed;
  for (const Keepsake& each : std::views::reverse(all_)) {
    if (!hasWord(code, each.name)) continue;
    code += '\n' + each.value;
    needed.insert(needed.begin(), each);
  }
  return needed;
}

} // namespace tacit::annotate
