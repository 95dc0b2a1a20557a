#include "base/files.h"
#include "base/text.h"
#include "model/claim.h"
#include "model/conduct.h"
#include "model/syntax.h"
#include "spec/cursor.h"
#include "spec/hardening.h"
#include "spec/outline.h"
#include "spec/rules.h"
#include "spec/text.h"
#include "spec/written.h"

#include <algorithm>
#include <utility>

namespace tacit::spec {
namespace {

using Kind = model::Contract::Kind;

model::Type readTypeName(Cursor& in) {
  const std::string name(in.peek());
  std::optional<model::Type> type = model::integerTypeNamed(name);

  if (name == "float") type = {.kind = model::Type::Kind::Float, .bits = 32};
  if (name == "double") type = {.kind = model::Type::Kind::Float};
  if (!type) in.fail("expected float, double, bool, enum or a type such as uint32_t");
  in.take(name);
  return *type;
}

LoopShape readShape(Cursor& in) {
  const auto hash = [&](char mark) {
    if (!in.peek().starts_with(mark) || in.peek().size() == 1)
      in.fail("expected a shape as 'tacit save' writes it; delete the line, or save again");
    return in.identifier("a hash").substr(1);
  };
  LoopShape shape{.test = hash('t'), .rest = hash('r')};
  in.expect("(");
  if (in.take(")")) return shape;
  do shape.variables.push_back(in.identifier("a variable's name"));
  while (in.take(","));
  in.expect(")");
  return shape;
}

/// Only `tacit check` can tell, so such a line is a detail even if it is not marked as one.
bool speaksOfConduct(const model::Expr& expr) {
  return expr.isCall("repeats") || model::actOf(expr) ||
         std::ranges::any_of(expr.operands(), speaksOfConduct);
}

std::string rolesOf(Kind kind) {
  if (kind == Kind::Function)
    return "a function has 'requires' and 'ensures' lines; put this under a 'loop' or 'type'";
  if (kind == Kind::Loop)
    return "a loop has 'invariant' and 'step' lines; move this above the 'loop' line";
  return "a type has only 'invariant' lines; put this under a 'function'";
}

class Reader {
public:
  explicit Reader(const std::string& path) : spec_{.path = path} {}

  Spec read(std::string_view text) {
    for (const std::string_view line : splitLines(text)) {
      source_ = {.line = source_.line + 1, .text = std::string(line)};
      try {
        readLine(line);
      } catch (const model::SyntaxError& error) {
        throw SourceError(spec_.path, source_.line, line, error.offset(), error.what());
      }
    }
    if (!hasVersion_)
      throw Error("'" + spec_.path + "' holds no spec; write one with 'tacit save'");
    settleComments();
    spec_.closingComments = std::move(pending_);
    for (Entry& entry : spec_.entries) forgetCopiedTags(entry);
    return std::move(spec_);
  }

private:
  /// A line that was copied and then edited does not replace its original.
  static void forgetCopiedTags(Entry& entry) {
    for (const Line& original : entry.lines) {
      if (original.origin != Line::Origin::Learned) continue;
      const std::string tag = tagOf(original);
      for (Line& line : entry.lines)
        if (line.replaces == tag) line.replaces.clear();
    }
  }

  void readLine(std::string_view line) {
    Cursor in(line);
    if (trimmed(line).empty()) {
      settleComments();
      follows_ = Follows::Gap;
    } else if (in.atEnd()) {
      pending_.push_back(in.comment());
    } else if (!hasVersion_) {
      readVersion(in);
    } else {
      if (follows_ == Follows::Version) settleComments();
      readStatement(in);
    }
  }

  /// Comments with a gap after them, but none before, belong to what they follow.
  void settleComments() {
    if (follows_ == Follows::Gap) return;
    auto& owner =
        follows_ == Follows::Version ? spec_.openingComments : spec_.entries.back().closingComments;
    std::ranges::move(std::exchange(pending_, {}), std::back_inserter(owner));
  }

  Comments takeComments(Cursor& in) { return {std::exchange(pending_, {}), in.comment()}; }

  /// For a line that is rewritten on each save.
  void passOnComment(Cursor& in) {
    if (std::string comment = in.comment(); !comment.empty())
      pending_.push_back(std::move(comment));
  }

  void readVersion(Cursor& in) {
    const Cursor start = in;
    if (!in.take("tacit") || !in.take("spec"))
      start.fail("this is no spec; one starts with 'tacit spec " + std::to_string(kVersion) + "'");
    const Cursor number = in;
    if (in.positiveNumber("the spec's version") > kVersion)
      number.fail("a newer tacit wrote this spec; upgrade tacit");
    passOnComment(in);
    hasVersion_ = true;
    follows_ = Follows::Version;
  }

  void readStatement(Cursor& in) {
    const Cursor start = in;
    follows_ = Follows::Entry;
    if (in.take("file")) {
      file_ = in.text("a path");
      passOnComment(in);
      function_.reset();
      inEntry_ = false;
    } else if (in.take("rename")) {
      readRename(in);
    } else if (std::optional<RuleLine> rule = readRule(in)) {
      rule->comments = takeComments(in);
      rule->source = source_;
      spec_.rules.push_back(std::move(*rule));
      inEntry_ = false;
    } else if (in.take("redundant")) {
      spec_.hardening.redundant = true;
      passOnComment(in);
    } else if (in.take("steady")) {
      Steady& steady = spec_.hardening.steady.emplace_back(readSteady(in));
      steady.comments = takeComments(in);
      steady.source = source_;
    } else if (in.take("function")) {
      readFunction(in);
    } else if (in.take("type")) {
      function_.reset();
      open({.kind = Kind::Type, .name = in.text("a type's name"), .file = file_}, in);
    } else if (in.take("loop")) {
      if (!function_) start.fail("a loop belongs under a 'function' line");
      Subject loop = spec_.entries[*function_].subject;
      loop.kind = Kind::Loop;
      loop.ordinal = in.positiveNumber("the loop's number in its function");
      open(std::move(loop), in);
    } else {
      readWithinEntry(in);
    }
    if (!inEntry_) follows_ = Follows::Gap;
  }

  void readWithinEntry(Cursor& in) {
    static const std::vector<std::string> kKeywords = {
        "requires", "ensures", "invariant", "step",   "when",      "reject", "signature",
        "where",    "types",   "function",  "loop",   "type",      "file",   "rename",
        "shape",    "detail",  "outline",   "steady", "redundant", "rule"};
    const Cursor start = in;
    const std::string word(in.peek());
    if (in.take("<<<<<<<") || in.take("=======") || in.take(">>>>>>>"))
      start.fail(
          "this is a merge conflict; keep the lines that people wrote, then run 'tacit save'");
    if (std::ranges::find(kKeywords, word) == kKeywords.end())
      in.fail(
          (word.empty() ? "expected a keyword" : "unknown keyword '" + word + "'") +
          suggestion(word, kKeywords, "; start a claim with requires, ensures, invariant or step"));
    if (!inEntry_) in.fail("this line belongs under a 'function', 'loop' or 'type' line");
    Entry& entry = spec_.entries.back();
    if (in.take("signature")) {
      if (entry.subject.kind != Kind::Function)
        start.fail("a signature belongs under a 'function' line");
      entry.subject.signature = in.text("a signature");
    } else if (in.take("shape")) {
      if (entry.subject.kind != Kind::Loop) start.fail("a shape belongs under a 'loop' line");
      entry.subject.shape = readShape(in);
    } else if (in.take("outline")) {
      entry.outline = readOutline(in);
    } else if (in.take("where")) {
      readInternal(in, entry);
    } else if (in.take("types")) {
      readTypes(in, entry);
    } else {
      readClaim(in, entry);
    }
    passOnComment(in);
  }

  void open(Subject subject, Cursor& in) {
    spec_.entries.push_back(
        {.subject = std::move(subject), .comments = takeComments(in), .source = source_});
    inEntry_ = true;
  }

  void readFunction(Cursor& in) {
    Subject subject{.name = in.functionName(), .file = file_};
    if (in.take("(") && !in.take(")")) {
      do {
        const bool byValue = !in.take("&");
        subject.parameters.push_back({in.identifier("a parameter's name"), byValue});
      } while (in.take(","));
      if (!in.take(")"))
        in.fail("expected ',' or ')'; list the parameters' names without their types");
    }
    function_ = spec_.entries.size();
    open(std::move(subject), in);
  }

  void readRename(Cursor& in) {
    using enum Rename::Kind;
    Rename rename;
    const auto kinds = {Function, Type, Variable, Field};
    const auto* kind = std::ranges::find(kinds, in.peek(), renameKindName);
    if (kind == kinds.end()) in.fail("expected function, type, variable or field");
    in.take(in.peek());
    rename.kind = *kind;
    const Cursor start = in;
    rename.from = in.text("the old name", " to ");
    in.expect("to");
    rename.to = in.text("the new name", " in ");
    if (rename.from.empty() || rename.to.empty()) start.fail("a name cannot be empty");
    if ((*kind == Variable || *kind == Field) && in.take("in"))
      rename.within = in.text("a function's name");
    rename.comments = takeComments(in);
    spec_.renames.push_back(std::move(rename));
  }

  static void readInternal(Cursor& in, Entry& entry) {
    const Cursor start = in;
    const model::Expr name = in.expression();
    if (!name.is(model::Op::Internal)) start.fail("expected a name that starts with '$'");
    in.expect("is");
    Internal internal;
    if (in.take("(")) {
      internal.position = in.positiveNumber("a position");
      in.expect("of");
      internal.count = in.positiveNumber("a count");
      in.expect(")");
    }
    internal.meaning = in.text("what the value is");
    entry.internals.insert_or_assign(name.text(), std::move(internal));
  }

  static void readConstant(Cursor& in, Entry& entry) {
    const Cursor start = in;
    std::string name = in.text("an enumerator", "=");
    in.expect("=");
    const model::Expr value = in.expression();
    if (!model::isPlainName(name) || !value.is(model::Op::Integer))
      start.fail("expected NAME = INTEGER");
    entry.constants.insert_or_assign(std::move(name), value.value());
  }

  static void readTypes(Cursor& in, Entry& entry) {
    do {
      const std::optional<model::Type> type =
          in.take("enum") ? std::nullopt : std::optional(readTypeName(in));
      do {
        if (type)
          entry.types.insert_or_assign(in.expression(), *type);
        else
          readConstant(in, entry);
      } while (in.take(","));
    } while (in.take(";"));
  }

  void readClaim(Cursor& in, Entry& entry) {
    const bool rejected = in.take("reject");
    const bool isDetail = in.take("detail");
    const Cursor start = in;
    const std::string_view code = in.code();
    model::Claim claim;
    try {
      claim = model::parseClaim(code);
    } catch (const model::SyntaxError& error) {
      throw model::SyntaxError(error.what(), start.offset() + error.offset());
    }
    if (!claim.role) start.fail("expected requires, ensures, invariant or step, and then a claim");
    if (!model::hasRole(entry.subject.kind, *claim.role)) start.fail(rolesOf(entry.subject.kind));

    Line line{.role = *claim.role,
              .when = claim.when,
              .holds = claim.holds,
              .isDetail = isDetail || speaksOfConduct(claim.holds) ||
                          (claim.when && speaksOfConduct(*claim.when)),
              .source = source_};
    const std::string tag = in.tag();
    if (rejected || tag != tagOf(line)) {
      line.origin = rejected ? Line::Origin::Rejected : Line::Origin::Written;
      if (tag != tagOf(line)) line.replaces = tag;
    }
    if (line.origin == Line::Origin::Written) {
      refuseSlips(line, entry.subject.kind);
      line = withStandardLimits(line);
    }
    line.comments = takeComments(in);
    entry.lines.push_back(std::move(line));
  }

  enum class Follows : std::uint8_t { Gap, Version, Entry };

  Spec spec_;
  Source source_;
  std::vector<std::string> pending_;
  Follows follows_ = Follows::Gap;
  bool hasVersion_ = false;
  bool inEntry_ = false;
  std::string file_;
  /// The entry to which a `loop` line would belong.
  std::optional<std::size_t> function_;
};

} // namespace

Spec parseSpec(std::string_view bytes, const std::string& path) {
  return Reader(path).read(decodeText(bytes));
}

Spec readSpecWithDetails(const std::string& path) { return parseSpec(readFile(path), path); }

Spec readSpec(const std::string& path) {
  Spec spec = readSpecWithDetails(path);
  for (Entry& entry : spec.entries) {
    std::erase_if(entry.lines, [](const Line& line) { return line.isDetail; });
    entry.outline = {};
  }
  return spec;
}

std::size_t offsetOf(const Source& source, std::string_view word) {
  const std::string& text = source.text;
  const auto isWordAt = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  std::size_t at = word.empty() ? std::string::npos : text.find(word);
  while (at != std::string::npos && (isWordAt(at - 1) || isWordAt(at + word.size())))
    at = text.find(word, at + 1);
  return at != std::string::npos ? at : Cursor(text).offset();
}

SourceError mistakeAt(const Spec& spec, const Source& source, std::string_view word,
                      const std::string& message) {
  return {spec.path, source.line, source.text, offsetOf(source, word), message};
}

} // namespace tacit::spec
