#include "annotate/duties.h"

#include "annotate/tokens.h"
#include "spec/carry.h"
#include "spec/match.h"

#include <filesystem>

namespace tacit::annotate {
namespace {

using Level = model::Contract::Kind;
using model::Role;

spec::Subject subjectFor(const Function& function, const std::string& path) {
  spec::Subject subject{.name = function.name, .signature = function.signature, .file = path};
  for (const Variable& parameter : function.parameters)
    subject.parameters.push_back(
        {parameter.name.empty() ? "_" : parameter.name, !parameter.isReference});
  return subject;
}

bool looksAlike(const spec::Subject& a, const spec::Subject& b) {
  return a.name == b.name && a.signature.ends_with(" const") == b.signature.ends_with(" const") &&
         std::ranges::equal(a.parameters, b.parameters, {}, &spec::Parameter::name,
                            &spec::Parameter::name);
}

/// `Stack` for `Stack<int>`, `ring` for `struct ring`.
std::string bareTypeName(std::string_view name) {
  if (name.starts_with("struct ")) name.remove_prefix(7);
  return std::string(name.substr(0, name.find('<')));
}

bool isSameClaim(const Duty& a, const Duty& b) {
  return a.role == b.role && a.ordinal == b.ordinal && a.when == b.when && a.holds == b.holds;
}

/// The object whose invariant holds around a function, as the instrumented build chooses it.
struct Viewed {
  const SourceType* type = nullptr;
  std::string pointer;
  bool onEntry = true;
  bool onExit = true;
};

std::optional<Viewed> viewedBy(const Function& function) {
  if (!function.isPublic) return std::nullopt;
  if (function.self != nullptr)
    return Viewed{function.self->target, "this", function.kind != Function::Kind::Constructor,
                  function.kind != Function::Kind::Destructor};
  for (const Variable& parameter : function.parameters) {
    const SourceType* type = parameter.type->target;
    if (!parameter.type->is(SourceType::Kind::Pointer) || type->fields.empty() ||
        type->isFromSystem)
      continue;
    // A function that writes before it reads may be the one that initialises the object.
    return Viewed{type, parameter.name,
                  type->isConst || function.body.readParameters.contains(parameter.name)};
  }
  return std::nullopt;
}

class DutyFinder {
public:
  DutyFinder(const spec::Spec& spec, const Outline& outline) : spec_(spec), outline_(outline) {
    // `carry` applies a rename unless the target has the old name and lacks the new.
    for (const spec::Rename& rename : spec.renames)
      for (const std::string& word : {rename.from, rename.to})
        if (hasWord(outline.text, word))
          vocabulary_.push_back({.holds = model::member(model::name(word), word)});
  }

  Duties find() {
    for (std::size_t i = 0; i < outline_.functions.size(); ++i) addSubjects(i);
    const std::vector<spec::Match> matches = spec::match(spec_, subjects_);
    std::vector<bool> isPlaced(spec_.entries.size());
    for (const spec::Match& match : matches) {
      if (!isTrusted(match, matches)) continue;
      isPlaced[match.entry] = true;
      addDuties(spec_.entries[match.entry], subjects_[match.subject],
                instances_[owners_[match.subject]][subjects_[match.subject].signature]);
    }
    for (std::size_t i = 0; i < outline_.functions.size(); ++i) {
      duties_.byFunction.push_back(sharedBy(instances_[i]));
      addTypeDuties(outline_.functions[i], duties_.byFunction.back());
    }
    for (std::size_t i = 0; i < spec_.entries.size(); ++i)
      if (!isPlaced[i]) noteHomeless(spec_.entries[i]);
    return std::move(duties_);
  }

private:
  /// The lines of each instance of a template, by its signature or name.
  using Instances = std::map<std::string, std::vector<Duty>>;

  std::filesystem::path fileOf(const spec::Subject& subject) const {
    return std::filesystem::path(spec_.path).parent_path() / subject.file;
  }

  bool isHere(const spec::Subject& subject) const {
    std::error_code missing;
    return std::filesystem::equivalent(fileOf(subject), outline_.path, missing);
  }

  /// Debug information spells templates in its own way, so where the names of a function and its
  /// parameters leave no doubt, it goes by the signatures that the spec has for them.
  std::set<std::string> signaturesOf(const Function& function, const spec::Subject& subject) const {
    std::set<std::string> signatures;
    for (const spec::Entry& entry : spec_.entries)
      if (looksAlike(entry.subject, subject) && !entry.subject.signature.empty() &&
          isHere(entry.subject))
        signatures.insert(entry.subject.signature);
    const auto twins = std::ranges::count_if(outline_.functions, [&](const Function& other) {
      return other.name == function.name && looksAlike(subjectFor(other, {}), subject);
    });
    if (twins > 1 || signatures.empty() || (signatures.size() > 1 && !function.isTemplate))
      return {subject.signature};
    return signatures;
  }

  void addSubjects(std::size_t index) {
    const Function& function = outline_.functions[index];
    spec::Subject subject = subjectFor(function, outline_.path);
    for (const std::string& signature : signaturesOf(function, subject)) {
      instances_[index][signature];
      subject.signature = signature;
      for (subject.ordinal = 0; subject.ordinal <= function.body.loops.size(); ++subject.ordinal) {
        subject.kind = subject.ordinal == 0 ? Level::Function : Level::Loop;
        subjects_.push_back(subject);
        owners_.push_back(index);
      }
    }
  }

  /// Only one file is in sight, so a namesake or an overload elsewhere can pass for a match.
  bool isTrusted(const spec::Match& match, std::span<const spec::Match> all) const {
    const spec::Subject& saved = spec_.entries[match.entry].subject;
    const Function& function = outline_.functions[owners_[match.subject]];
    if (match.fit == spec::Match::Fit::Retyped && outline_.isCxx) return false;
    std::error_code missing;
    if (saved.file.empty() || isHere(saved)) return true;
    if (match.fit == spec::Match::Fit::Exact && !std::filesystem::exists(fileOf(saved), missing))
      return true;
    if (match.fit != spec::Match::Fit::Retyped && function.isExternal && function.name != "main")
      return true;
    // Or this is a copy of that file.
    const auto isSibling = [&](const spec::Entry& entry) {
      return entry.subject.file == saved.file && entry.subject.kind == Level::Function &&
             entry.subject.name != "main";
    };
    return 2 * std::ranges::count_if(
                   all,
                   [&](const spec::Match& each) { return isSibling(spec_.entries[each.entry]); }) >
           std::ranges::count_if(spec_.entries, isSibling);
  }

  void addDuties(const spec::Entry& entry, const spec::Subject& target,
                 std::vector<Duty>& duties) const {
    const spec::Entry carried =
        spec::carry(spec_, entry, {.subject = target, .lines = vocabulary_});
    for (std::size_t i = 0; i < entry.lines.size(); ++i)
      if (const spec::Line& line = carried.lines[i]; line.origin != spec::Line::Origin::Rejected)
        duties.push_back({line.role, line.when, line.holds, target.ordinal,
                          spec::titleOf(entry.subject), spec::claimText(entry.lines[i]),
                          line.origin == spec::Line::Origin::Learned, line.source});
  }

  /// All instances run the one text.
  std::vector<Duty> sharedBy(const Instances& instances) {
    std::vector<Duty> shared;
    for (const auto& [name, duties] : instances) {
      for (const Duty& duty : duties) {
        const auto isSame = [&](const Duty& other) { return isSameClaim(duty, other); };
        const auto hasIt = [&](const auto& instance) {
          return std::ranges::any_of(instance.second, isSame);
        };
        if (!std::ranges::all_of(instances, hasIt))
          duties_.homeless.push_back(
              {duty.title, duty.claim, "not every instance of the template has it"});
        else if (std::ranges::none_of(shared, isSame))
          shared.push_back(duty);
      }
    }
    return shared;
  }

  bool describes(const spec::Subject& subject, const SourceType& type, bool isTemplate) const {
    if (subject.kind != Level::Type) return false;
    const std::string name = spec::currentName(spec_, subject.name);
    if (isTemplate ? bareTypeName(name) != type.name
                   : name != type.name && name != "struct " + type.name)
      return false;
    // A type that another source file defines is a namesake.
    const std::filesystem::path file = subject.file;
    return isHere(subject) || !file.extension().string().starts_with(".c") ||
           std::ranges::any_of(spec_.entries,
                               [&](const spec::Entry& entry) {
                                 return entry.subject.file == subject.file &&
                                        std::ranges::any_of(
                                            outline_.functions, [&](const Function& each) {
                                              return each.name == entry.subject.name &&
                                                     each.isExternal && each.name != "main";
                                            });
                               }) ||
           subject.file.empty();
  }

  void addTypeDuties(const Function& function, std::vector<Duty>& duties) {
    const std::optional<Viewed> viewed = viewedBy(function);
    if (!viewed) return;
    Instances instances;
    for (const spec::Entry& entry : spec_.entries)
      if (describes(entry.subject, *viewed->type, function.isTemplate))
        addDuties(entry, entry.subject, instances[entry.subject.name]);
    const auto onObject = [&](const model::Expr& expr) {
      return model::replace(expr, model::name("this"), model::name(viewed->pointer));
    };
    for (Duty duty : sharedBy(instances)) {
      duty.title += " at " + function.name;
      // The guard of an invariant speaks of the same moment as its claim.
      if (duty.when)
        duty.holds =
            model::binary(model::Op::Or, model::unary(model::Op::Not, *duty.when), duty.holds);
      duty.when.reset();
      duty.holds = onObject(duty.holds);
      for (const Role role : {Role::Requires, Role::Ensures}) {
        duty.role = role;
        if (role == Role::Requires ? viewed->onEntry : viewed->onExit) duties.push_back(duty);
      }
    }
  }

  void noteHomeless(const spec::Entry& entry) {
    if (entry.subject.kind == Level::Type || !isHere(entry.subject)) return;
    for (const spec::Line& line : entry.lines)
      if (line.origin != spec::Line::Origin::Rejected)
        duties_.homeless.push_back(
            {spec::titleOf(entry.subject), spec::claimText(line),
             outline_.isCxx
                 ? "these flags leave its code out, or it is a lambda or an unclear overload"
                 : "these flags leave its code out"});
  }

  const spec::Spec& spec_;
  const Outline& outline_;
  std::vector<spec::Line> vocabulary_;
  std::vector<spec::Subject> subjects_;
  /// The function of each subject.
  std::vector<std::size_t> owners_;
  std::map<std::size_t, Instances> instances_;
  Duties duties_;
};

} // namespace

Duties dutiesOf(const spec::Spec& spec, const Outline& outline) {
  return DutyFinder(spec, outline).find();
}

} // namespace tacit::annotate
