#include "base/text.h"
#include "model/spelling.h"
#include "model/syntax.h"
#include "spec/cursor.h"
#include "spec/hardening.h"
#include "spec/outline.h"
#include "spec/rules.h"
#include "spec/text.h"

#include <algorithm>
#include <tuple>

namespace tacit::spec {
namespace {

using Kind = model::Contract::Kind;

constexpr std::size_t kKeywordWidth = 10;
/// Tags stand off to the side, in a column that no other line can move.
constexpr std::size_t kTagColumn = 92;

std::string padded(std::string text, std::size_t width, std::size_t leastGap) {
  const std::size_t used = displayWidth(text);
  return text.append(std::max(width, used + leastGap) - used, ' ');
}

std::string keyword(std::string_view word) { return padded(std::string(word), kKeywordWidth, 1); }

std::string typeNameOf(const model::Type& type) {

  if (type.isFloat()) return type.bits == 32 ? "float" : "double";
  return type.kind == model::Type::Kind::Bool ? "bool"
                                              : model::integerTypeName(type.bits, type.isSigned);
}

std::string typesText(const Entry& entry) {
  std::map<std::string, std::vector<std::string>> byType;
  for (const auto& [value, type] : entry.types)
    byType[typeNameOf(type)].push_back(model::print(value));
  for (const auto& [name, value] : entry.constants)
    byType["enum"].push_back(name + " = " + toString(value));
  std::vector<std::string> groups;
  for (auto& [type, values] : byType) {
    std::ranges::sort(values);
    groups.push_back(type + ' ' + joined(values, ", "));
  }
  return joined(groups, "; ");
}

std::string functionText(const Subject& subject) {
  std::vector<std::string> names;
  names.reserve(subject.parameters.size());
  for (const Parameter& each : subject.parameters)
    names.push_back((each.byValue ? "" : "&") + each.name);
  // Written plainly, such a name would run into its list of parameters.
  const bool confusing = subject.name.ends_with("operator") || subject.name.ends_with(')');
  return "function " +
         (confusing ? model::quotedText(subject.name, '`') : writtenText(subject.name)) + '(' +
         joined(names, ", ") + ')';
}

class Writer {
public:
  std::string write(const Spec& spec) {
    out_ = "tacit spec " + std::to_string(kVersion) + '\n';
    putAll(spec.openingComments);
    if (!spec.renames.empty()) out_ += '\n';
    for (const Rename& rename : spec.renames) putRename(rename);

    std::multimap<Order, const Entry*> ordered;
    for (const Entry& entry : spec.entries) ordered.emplace(orderOf(entry.subject), &entry);
    for (const auto& [order, entry] : ordered) putEntry(*entry);
    indent_.clear();
    putRules(spec.rules);
    putHardening(spec.hardening);
    if (!spec.closingComments.empty()) out_ += '\n';
    putAll(spec.closingComments);
    return std::move(out_);
  }

private:
  using Order = std::tuple<std::string, bool, std::string, std::string, std::uint32_t>;

  static Order orderOf(const Subject& subject) {
    return {subject.file, subject.kind != Kind::Type, subject.name, subject.signature,
            subject.ordinal};
  }

  void putAll(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) out_.append(indent_).append(line) += '\n';
  }

  void put(const std::string& text, const Comments& comments = {}) {
    putAll(comments.above);
    putAll({comments.beside.empty() ? text : text + "  " + comments.beside});
  }

  void putRules(const std::vector<RuleLine>& rules) {
    if (!rules.empty()) out_ += '\n';
    for (const RuleLine* line : inOrder(rules)) {
      const std::string tag = tagOf(*line);
      const std::string text = ruleLineText(*line);
      put(tag.empty() ? text : padded(text, kTagColumn, 2) + '@' + tag, line->comments);
    }
  }

  void putHardening(const Hardening& hardening) {
    if (hardening.redundant || !hardening.steady.empty()) out_ += '\n';
    if (hardening.redundant) put("redundant");
    for (const Steady& steady : hardening.steady) put(steadyText(steady), steady.comments);
  }

  void putRename(const Rename& rename) {
    put("rename " + std::string(renameKindName(rename.kind)) + ' ' +
            writtenText(rename.from, " to ") + " to " + writtenText(rename.to, " in ") +
            (rename.within.empty() ? "" : " in " + writtenText(rename.within)),
        rename.comments);
  }

  void putHeading(const Subject& subject, const Comments& comments) {
    indent_.clear();
    if (subject.file != last_.file) put("\nfile " + writtenText(subject.file));
    out_ += '\n';
    put(subject.kind == Kind::Type ? "type " + writtenText(subject.name) : functionText(subject),
        comments);
    indent_ = "  ";
    if (subject.kind != Kind::Type && !subject.signature.empty())
      put(keyword("signature") + writtenText(subject.signature));
    last_ = subject;
  }

  void putEntry(const Entry& entry) {
    const Subject& subject = entry.subject;
    if (subject.kind == Kind::Loop) {
      if (last_.kind == Kind::Type || last_.name != subject.name ||
          last_.signature != subject.signature || last_.file != subject.file)
        putHeading(subject, {});
      indent_ = "  ";
      // The gap keeps the comments that close one entry from those that open the next.
      if (endsInComments_) out_ += '\n';
      put("loop " + std::to_string(subject.ordinal), entry.comments);
      indent_ = "    ";
      if (const LoopShape& shape = subject.shape; !shape.empty())
        put(keyword("shape") + 't' + shape.test + " r" + shape.rest + " (" +
            joined(shape.variables, ", ") + ')');
    } else {
      putHeading(subject, entry.comments);
    }
    putLines(entry.lines);
    if (!entry.outline.empty()) put(keyword("outline") + outlineText(entry.outline));
    for (const auto& [name, internal] : entry.internals) putInternal(name, internal);
    if (const std::string types = typesText(entry); !types.empty()) put(keyword("types") + types);
    putAll(entry.closingComments);
    endsInComments_ = !entry.closingComments.empty();
  }

  void putLines(const std::vector<Line>& lines) {
    std::multimap<std::tuple<bool, model::Role, std::string, std::string>, const Line*> ordered;
    for (const Line& line : lines)
      ordered.insert(
          {{line.isDetail, line.role, line.when ? "when " + model::print(*line.when) + ": " : "",
            model::print(line.holds)},
           &line});
    for (const auto& [parts, line] : ordered) {
      const auto& [isDetail, role, guard, claim] = parts;
      std::string text;
      const auto add = [&](std::string_view word) {
        text += text.empty() ? keyword(word) : std::string(word) + ' ';
      };
      if (line->origin == Line::Origin::Rejected) add("reject");
      if (isDetail) add("detail");
      add(model::roleName(role));
      text.append(guard).append(claim);
      const std::string tag = line->origin == Line::Origin::Learned ? tagOf(*line) : line->replaces;
      put(tag.empty() ? text : padded(text, kTagColumn - indent_.size(), 2) + '@' + tag,
          line->comments);
    }
  }

  void putInternal(const std::string& name, const Internal& internal) {
    std::string text = keyword("where") + model::print(model::internal(name)) + " is ";
    if (internal.count != 1 || internal.position != 1 || internal.meaning.starts_with('('))
      text +=
          '(' + std::to_string(internal.position) + " of " + std::to_string(internal.count) + ") ";
    put(text + writtenText(internal.meaning));
  }

  std::string out_;
  std::string indent_;
  /// Of the last heading.
  Subject last_{.kind = Kind::Type};
  bool endsInComments_ = false;
};

} // namespace

std::string specText(const Spec& spec) { return Writer().write(spec); }

std::string_view renameKindName(Rename::Kind kind) {
  switch (kind) {
  case Rename::Kind::Function: return "function";
  case Rename::Kind::Type: return "type";
  case Rename::Kind::Variable: return "variable";
  default: return "field";
  }
}

} // namespace tacit::spec
