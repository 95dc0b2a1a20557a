#include "annotate/acsl.h"

#include "annotate/acsl_memory.h"
#include "annotate/edits.h"
#include "annotate/tokens.h"
#include "base/error.h"

namespace tacit::annotate {

using model::Expr;
using model::Op;
using model::Role;

namespace {

/// Without their final semicolons.
using Clauses = std::vector<std::string>;

/// The clauses under one `assumes`, or under none.
struct Behaviour {
  std::string assumes;
  Clauses preconditions;
  Clauses postconditions;
};

/// The starts of the code that has a contract or loop annotation by hand right before it.
std::set<std::size_t> annotatedByHand(std::string_view text) {
  static const std::set<std::string_view> openers{
      "requires",   "ensures",   "assigns", "behavior", "loop",  "decreases",
      "terminates", "allocates", "frees",   "exits",    "check", "admit"};
  std::set<std::size_t> starts;
  for (Token token = tokenAt(text, 0); !token.text.empty(); token = tokenAt(text, token.end())) {
    if (!token.text.starts_with("/*@") && !token.text.starts_with("//@")) continue;
    const std::size_t first = token.text.find_first_not_of(" \t\r\n@", 2);
    if (first != std::string_view::npos && openers.contains(tokenAt(token.text, first).text))
      starts.insert(startOfLine(text, codeAt(text, token.end()).begin));
  }
  return starts;
}

void addOnce(Clauses& clauses, std::string clause) {
  if (std::ranges::count(clauses, clause) == 0) clauses.push_back(std::move(clause));
}

std::string implication(const AcslTerm& guard, const AcslTerm& claim) {
  return guard.at(AcslTerm::Or) + " ==> " + claim.at(AcslTerm::Or);
}

void trustInvariants(const Function& function, std::span<const Duty> duties,
                     Footprints& footprints) {
  for (const Duty& duty : duties)
    if (duty.role == Role::Invariant && !duty.when &&
        function.body.loops[duty.ordinal - 1].obstacle.empty())
      footprints.trust(function, function.body.loops[duty.ordinal - 1], duty.holds);
}

/// The spec leaves out the cast of a sum that never wrapped in the runs. An unsigned one may, and
/// no proof could go through without saying so.
Expr withWrapping(const AcslScope& exit, const Expr& claim) {
  const auto mayWrap = [](const Expr& value) {
    return value.is(Op::Add) || value.is(Op::Sub) || value.is(Op::Mul) || value.is(Op::Shl);
  };
  if (!claim.is(Op::Eq) || !mayWrap(claim[1]) || claim[0].is(Op::String) ||
      claim[1].contains(model::returned()))
    return claim;
  const AcslTerm output = AcslTranslator(exit).place(claim[0]);
  const bool isParameter =
      claim[0].is(Op::Name) &&
      std::ranges::count(exit.variables, claim[0].text(), &Variable::name) != 0;
  if (output.sort != AcslTerm::Sort::Object || !output.type->is(SourceType::Kind::Integer) ||
      output.type->isSigned || output.type->isBool || isParameter)
    return claim;
  return claim.withOperands(
      {claim[0], model::cast(model::integerTypeName(output.type->size * 8, false), claim[1])});
}

class AcslWriter {
public:
  AcslWriter(const Outline& outline, Footprints& footprints, AnnotatedFile& file)
      : outline_(outline), footprints_(footprints), file_(file), edits_(outline.text),
        byHand_(annotatedByHand(outline.text)) {}

  void write(const Function& function, std::span<const Duty> duties, const Freed& freed) {
    std::string obstacle = function.obstacle;
    if (obstacle.empty() && isAnnotated(function.begin))
      obstacle = "it already has a contract in ACSL";
    if (!obstacle.empty()) {
      for (const Duty& duty : duties) omit(duty, obstacle);
      return;
    }
    usesStrings_ = false;
    for (std::uint32_t i = 0; i < function.body.loops.size(); ++i)
      writeLoop(function, i + 1, duties);
    std::vector<std::string> lines = comment(contract({outline_, function}, duties, freed));
    if (usesStrings_)
      lines.insert(lines.begin(),
                   {"#ifdef __FRAMAC__", "#include <__fc_string_axiomatic.h>", "#endif"});
    add(function.begin, lines);
  }

  std::string text() const { return edits_.applied(); }

private:
  bool isAnnotated(std::size_t offset) const {
    return byHand_.contains(startOfLine(outline_.text, offset));
  }

  void omit(const Duty& duty, const std::string& reason) {
    file_.omissions.push_back({duty.title, duty.claim, reason});
  }

  void place(const Duty& duty, const std::function<void()>& translate) {
    try {
      translate();
      ++file_.placed;
    } catch (const Obstacle& reason) {
      omit(duty, reason.what());
    }
  }

  /// A type's invariant says nothing where there is no object.
  static std::optional<Expr> objectOfType(const Function& function, const Duty& duty) {
    if (!duty.title.starts_with("type ")) return std::nullopt;
    for (const Variable& parameter : function.parameters)
      if (duty.holds.contains(model::unary(Op::Deref, model::name(parameter.name))))
        return model::name(parameter.name);
    return std::nullopt;
  }

  static void addLine(const AcslScope& entry, const AcslScope& exit, const Duty& duty,
                      std::span<const Duty> all, std::vector<Behaviour>& behaviours) {
    const bool isPrecondition = duty.role == Role::Requires;
    AcslTranslator translator(isPrecondition ? entry : exit);
    const AcslTerm claim = translator.predicate(
        isPrecondition || !duty.isLearned ? duty.holds : withWrapping(exit, duty.holds));
    std::string assumes;
    std::string clause = claim.code;
    if (const auto object = objectOfType(entry.function, duty);
        object && !isNeverNull(*object, all))
      clause = implication(translator.predicate(*object), claim);
    else if (duty.when && duty.when->contains(model::returned()))
      clause = implication(translator.predicate(guardOnExit(*duty.when)), claim);
    else if (duty.when)
      assumes = AcslTranslator(entry).predicate(*duty.when).code;

    auto behaviour = std::ranges::find(behaviours, assumes, &Behaviour::assumes);
    if (behaviour == behaviours.end())
      behaviour = behaviours.insert(behaviour, {.assumes = assumes});
    addOnce(isPrecondition ? behaviour->preconditions : behaviour->postconditions,
            (isPrecondition ? "requires " : "ensures ") + clause);
  }

  Clauses contract(const AcslScope& entry, std::span<const Duty> duties, const Freed& freed) {
    const Function& function = entry.function;
    const AcslScope exit{outline_, function, AcslScope::Kind::Exit, function.parameters, &freed};
    std::vector<Behaviour> behaviours(1);
    for (const Duty& duty : duties)
      if (duty.ordinal == 0) place(duty, [&] { addLine(entry, exit, duty, duties, behaviours); });

    const MemoryClauses memory = functionMemory(entry, duties, footprints_);
    if (!memory.obstacle.empty()) file_.gaps.push_back({function.name, "assigns", memory.obstacle});
    Clauses clauses = behaviours.front().preconditions;
    for (const Clauses& more : {memory.clauses, behaviours.front().postconditions})
      clauses.insert(clauses.end(), more.begin(), more.end());
    for (std::size_t i = 1; i < behaviours.size(); ++i) {
      clauses.push_back("behavior case_" + std::to_string(i) + ':');
      clauses.push_back("  assumes " + behaviours[i].assumes);
      for (const Clauses& more : {behaviours[i].preconditions, behaviours[i].postconditions})
        for (const std::string& clause : more) clauses.push_back("  " + clause);
    }
    return clauses;
  }

  void writeLoop(const Function& function, std::uint32_t ordinal, std::span<const Duty> duties) {
    const Loop& loop = function.body.loops[ordinal - 1];
    std::string obstacle = loop.obstacle;
    if (obstacle.empty() && isAnnotated(loop.whole.begin))
      obstacle = "it already has a contract in ACSL";
    const AcslScope head{outline_, function, AcslScope::Kind::LoopHead, loop.variables};
    Clauses clauses;
    for (const Duty& duty : duties) {
      if (duty.ordinal != ordinal) continue;
      place(duty, [&] {
        if (duty.role == Role::Step) throw Obstacle("ACSL has no clause for a loop's step");
        if (!obstacle.empty()) throw Obstacle(obstacle);
        AcslTranslator translator(head);
        const AcslTerm claim = translator.predicate(duty.holds);
        addOnce(clauses, "loop invariant " +
                             (duty.when ? implication(translator.predicate(*duty.when), claim)
                                        : claim.code));
      });
    }
    const MemoryClauses memory =
        obstacle.empty() ? loopMemory(head, loop, footprints_) : MemoryClauses{{}, obstacle};
    if (!memory.obstacle.empty())
      file_.gaps.push_back({"loop " + std::to_string(ordinal) + " of " + function.name,
                            "loop assigns", memory.obstacle});
    for (const std::string& clause : memory.clauses) {
      const std::size_t name = clause.find(": ");
      if (name == std::string::npos ||
          std::ranges::count(clauses, "loop invariant " + clause.substr(name + 2)) == 0)
        clauses.push_back(clause);
    }
    add(loop.whole.begin, comment(clauses));
  }

  std::vector<std::string> comment(const Clauses& clauses) {
    std::vector<std::string> lines;
    for (const std::string& clause : clauses) {
      for (const char* function : {"strlen", "strcmp", "valid_read_string"})
        usesStrings_ |= hasWord(clause, function);
      lines.push_back((lines.empty() ? "/*@ " : "    ") + clause +
                      (clause.ends_with(':') ? "" : ";"));
    }
    if (!lines.empty()) lines.back() += " */";
    return lines;
  }

  void add(std::size_t offset, std::span<const std::string> lines) {
    if (!lines.empty()) edits_.addLines(offset, lines, indentAt(outline_.text, offset));
  }

  const Outline& outline_;
  Footprints& footprints_;
  AnnotatedFile& file_;
  Edits edits_;
  std::set<std::size_t> byHand_;
  /// Whether the function in hand needs Frama-C's theory of strings.
  bool usesStrings_ = false;
};

} // namespace

void writeAcsl(const spec::Spec& spec, std::span<const Outline> outlines,
               std::span<AnnotatedFile> files) {
  for (std::size_t i = 0; i < outlines.size(); ++i)
    if (outlines[i].isCxx)
      throw Error("'" + files[i].path + "' is C++, and ACSL is a language for C; use --as assert");

  // A prover knows of a callee only what its contract says, so each needs at least its `assigns`.
  Footprints footprints(outlines);
  std::vector<Duties> duties;
  for (const Outline& outline : outlines) {
    duties.push_back(dutiesOf(spec, outline));
    for (std::size_t i = 0; i < outline.functions.size(); ++i)
      trustInvariants(outline.functions[i], duties.back().byFunction[i], footprints);
  }
  for (std::size_t file = 0; file < outlines.size(); ++file) {
    const Outline& outline = outlines[file];
    for (std::size_t i = 0; i < outline.functions.size(); ++i)
      if (!duties[file].byFunction[i].empty()) footprints.ofFunction(outline, outline.functions[i]);
  }
  const std::set<const Function*> wanted = footprints.reached();
  const std::map<std::string, Freed> freed = whatIsFreed(outlines);

  for (std::size_t i = 0; i < outlines.size(); ++i) {
    AcslWriter writer(outlines[i], footprints, files[i]);
    for (std::size_t j = 0; j < outlines[i].functions.size(); ++j)
      if (const Function& function = outlines[i].functions[j]; wanted.contains(&function))
        writer.write(function, duties[i].byFunction[j], freed.at(function.identity));
    files[i].text = writer.text();
    std::ranges::copy(duties[i].homeless, std::back_inserter(files[i].omissions));
  }
}

} // namespace tacit::annotate
