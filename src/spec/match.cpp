#include "spec/match.h"

#include "base/text.h"
#include "model/spelling.h"
#include "spec/loop_shape.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>

namespace tacit::spec {
namespace {

using Kind = model::Contract::Kind;

/// A function with its loops, or a type: all that shares a name, signature and file.
struct Owner {
  const Subject* subject = nullptr;
  /// Positions among the entries or the subjects.
  std::vector<std::size_t> members;
  bool taken = false;
};

struct Namesakes {
  std::vector<Owner> saved;
  std::vector<Owner> present;
};

/// Greater is better.
struct Likeness {
  bool sameTypes = false;
  bool sameFile = false;
  /// How many components the paths share at their ends.
  std::size_t sharedPath = 0;
  bool identicalPath = false;
  bool identicalSignature = false;

  friend auto operator<=>(const Likeness&, const Likeness&) = default;
};

using Pairing = std::pair<Owner*, Owner*>;

void addMember(std::vector<Owner>& owners, const Subject& subject, std::size_t position) {
  auto owner = std::ranges::find_if(owners, [&](const Owner& each) {
    return each.subject->signature == subject.signature && each.subject->file == subject.file;
  });
  if (owner == owners.end()) owner = owners.insert(owner, {.subject = &subject});
  owner->members.push_back(position);
}

/// The last first, up to any `..`.
std::vector<std::string> componentsFromEnd(const std::string& file) {
  std::vector<std::string> components;
  for (const std::filesystem::path& each : std::filesystem::path(file).lexically_normal())
    if (each != "..") components.push_back(each.string());
  std::ranges::reverse(components);
  return components;
}

Likeness likenessOf(const Subject& saved, const Subject& present) {
  const std::vector<std::string> a = componentsFromEnd(saved.file);
  const std::vector<std::string> b = componentsFromEnd(present.file);
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  return {.sameTypes = saved.signature.empty() || haveSameTypes(saved, present),
          .sameFile = shared == std::min(a.size(), b.size()),
          .sharedPath = shared,
          .identicalPath = a == b,
          .identicalSignature = saved.signature == present.signature};
}

Match::Fit fitOf(const Likeness& likeness) {
  if (!likeness.sameTypes) return Match::Fit::Retyped;
  return likeness.sameFile ? Match::Fit::Exact : Match::Fit::Moved;
}

/// Without the function's name, and with each parameter's name blanked.
std::string typesOf(const Subject& subject) {
  std::string_view rest = subject.signature;
  std::string types;
  bool inParameters = false;
  while (!rest.empty()) {
    const std::string_view word =
        rest.substr(0, std::max<std::size_t>(model::identifierLength(rest), 1));
    rest.remove_prefix(word.size());
    inParameters = inParameters || word == "(";
    // A parameter may share its name with its type, as in `struct node *node`.
    const bool namesParameter =
        inParameters && rest.find_first_of(",)[") == 0 &&
        std::ranges::find(subject.parameters, word, &Parameter::name) != subject.parameters.end();
    const bool namesFunction = !inParameters && rest.starts_with('(');
    if (!namesParameter && !namesFunction && word != " ") types += word;
  }
  return types;
}

/// A person may write `struct ring` for the type that the program's description calls `ring`.
std::string withoutTypeKeyword(const std::string& name) {
  for (const std::string_view keyword : {"struct ", "class ", "union "})
    if (name.starts_with(keyword)) return name.substr(keyword.size());
  return name;
}

class Matcher {
public:
  Matcher(const Spec& spec, std::span<const Subject> subjects) : spec_(spec), subjects_(subjects) {}

  std::vector<Match> run() {
    for (std::size_t i = 0; i < subjects_.size(); ++i)
      addMember(
          groups_[{subjects_[i].kind == Kind::Type, withoutTypeKeyword(subjects_[i].name)}].present,
          subjects_[i], i);
    for (std::size_t i = 0; i < spec_.entries.size(); ++i) {
      const Subject& saved = spec_.entries[i].subject;
      const bool isType = saved.kind == Kind::Type;
      // A rename may be stated before the code has it.
      auto group = groups_.find({isType, withoutTypeKeyword(currentName(spec_, saved.name))});
      if (group == groups_.end()) group = groups_.find({isType, withoutTypeKeyword(saved.name)});
      if (group != groups_.end()) addMember(group->second.saved, saved, i);
    }
    for (auto& [name, group] : groups_) pairUp(group);
    std::ranges::sort(matches_, {}, [](const Match& m) { return std::pair(m.entry, m.subject); });
    return std::move(matches_);
  }

private:
  void pairUp(Namesakes& group) {
    std::map<Likeness, std::vector<Pairing>, std::greater<>> bestFirst;
    for (Owner& saved : group.saved) {
      const bool isLoose = saved.subject->signature.empty() && saved.subject->kind != Kind::Type;
      if (isLoose) {
        pairLoosely(saved, group.present);
        continue;
      }
      for (Owner& present : group.present)
        bestFirst[likenessOf(*saved.subject, *present.subject)].emplace_back(&saved, &present);
    }
    for (auto& [likeness, pairings] : bestFirst) {
      std::erase_if(pairings, [](const Pairing& p) { return p.first->taken || p.second->taken; });
      for (const auto& [saved, present] : pairings) {
        const auto rivals = std::ranges::count_if(
            pairings, [&](const Pairing& p) { return p.first == saved || p.second == present; });
        if (rivals == 1 || fitOf(likeness) == Match::Fit::Exact)
          join(*saved, *present, fitOf(likeness));
        saved->taken = present->taken = true;
      }
    }
  }

  /// With the namesakes in the entry's file, or if there are none, with all.
  void pairLoosely(const Owner& saved, const std::vector<Owner>& present) {
    const auto inFile = [&](const Owner& each) {
      return likenessOf(*saved.subject, *each.subject).sameFile;
    };
    const bool anyInFile = std::ranges::any_of(present, inFile);
    for (const Owner& each : present)
      if (!anyInFile || inFile(each))
        join(saved, each, anyInFile ? Match::Fit::Exact : Match::Fit::Moved);
  }

  void join(const Owner& saved, const Owner& present, Match::Fit fit) {
    std::vector<const Subject*> before;
    std::vector<const Subject*> after;
    before.reserve(saved.members.size());
    after.reserve(present.members.size());
    for (const std::size_t entry : saved.members) before.push_back(&spec_.entries[entry].subject);
    for (const std::size_t subject : present.members) after.push_back(&subjects_[subject]);
    for (const auto& [entry, subject] : pairWithinFunction(before, after))
      matches_.push_back({saved.members[entry], present.members[subject], fit});
  }

  const Spec& spec_;
  std::span<const Subject> subjects_;
  /// By whether they are types, and their name.
  std::map<std::pair<bool, std::string>, Namesakes> groups_;
  std::vector<Match> matches_;
};

/// Replaces `from` where it is a whole name, or whole components of one.
std::string withComponentRenamed(std::string text, const std::string& from, const std::string& to) {
  const auto isWordAt = [&](std::size_t at) {
    return at < text.size() && model::identifierLength(std::string("a") + text[at]) == 2;
  };
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + 1)) {
    if ((at > 0 && isWordAt(at - 1)) || isWordAt(at + from.size())) continue;
    text.replace(at, from.size(), to);
    at += to.size() - 1;
  }
  return text;
}

} // namespace

Subject subjectOf(const model::Point& point) {
  Subject subject{.kind = point.kind == model::Point::Kind::Loop ? Kind::Loop : Kind::Function,
                  .name = point.name,
                  .signature = point.signature,
                  .file = point.file,
                  .ordinal = point.ordinal,
                  .shape = shapeOf(point)};
  for (const std::string& name : point.parameters) {
    const bool isNamed = !name.empty() && model::identifierLength(name) == name.size();
    subject.parameters.push_back(
        {isNamed ? name : "_", std::ranges::find(point.byValue, name) != point.byValue.end()});
  }
  return subject;
}

Subject subjectOf(const model::TypeView& view) {
  return {.kind = Kind::Type, .name = view.type, .file = view.file};
}

std::vector<Match> match(const Spec& spec, std::span<const Subject> subjects) {
  return Matcher(spec, subjects).run();
}

std::string whyUnmatched(const Spec& spec, const Entry& entry, std::span<const Subject> subjects) {
  const bool isType = entry.subject.kind == Kind::Type;
  const std::string name = withoutTypeKeyword(currentName(spec, entry.subject.name));
  std::vector<std::string> others;
  for (const Subject& subject : subjects)
    if ((subject.kind == Kind::Type) == isType) others.push_back(subject.name);
  if (std::ranges::find(others, name) != others.end())
    return entry.subject.kind == Kind::Loop
               ? titleOf(entry.subject) + " was not found; correct its number, or save again"
               : "no '" + name +
                     "' clearly has this signature and file; correct them, or save again";
  const std::string kind = isType ? "type" : "function";
  const std::optional<std::string> meant = nearest(name, others);
  if (meant && std::ranges::count(entry.lines, Line::Origin::Learned, &Line::origin) == 0)
    return "no " + kind + " '" + name + "' was found" + suggestion(name, others);
  return "no " + kind + " '" + name + "' was found; if it was renamed, add 'rename " + kind + ' ' +
         entry.subject.name + " to " + meant.value_or("NEW") + "'";
}

std::string unqualified(const std::string& name) { return name.substr(name.rfind(':') + 1); }

std::string currentName(const Spec& spec, const std::string& name) {
  std::string current = name;
  for (const Rename& rename : spec.renames) {
    if (rename.kind != Rename::Kind::Function) continue;
    if (name == rename.from) return rename.to;
    if (name.ends_with("::" + rename.from))
      current = name.substr(0, name.size() - rename.from.size()) + rename.to;
  }
  // A class's name is part of its methods' names.
  for (const Rename& rename : spec.renames) {
    if (rename.kind != Rename::Kind::Type) continue;
    const std::string from = withoutTypeKeyword(rename.from);
    const std::string to = withoutTypeKeyword(rename.to);
    for (const std::string& scope : {from + "::", from + "::~"}) {
      const std::string before = scope + unqualified(from);
      const std::string after = scope + unqualified(to);
      current = withComponentRenamed(current, before, after);
    }
    current = withComponentRenamed(current, from, to);
  }
  return current;
}

bool haveSameTypes(const Subject& a, const Subject& b) {
  return a.signature == b.signature || typesOf(a) == typesOf(b);
}

} // namespace tacit::spec
