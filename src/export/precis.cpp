#include "export/precis.h"

#include "base/text.h"
#include "export/predicates.h"
#include "infer/output_cases.h"
#include "infer/output_values.h"
#include "model/syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tacit::exporting {
namespace {

using model::Expr;

/// The coefficient of each input, as text. The constant is that of the input 1.
using LinearFunction = std::map<Expr, std::string>;
/// By predicate word. Nothing if no one function serves all the calls with that word.
using Functions = std::map<std::string, std::optional<LinearFunction>>;

std::string quotient(Int numerator, Int denominator) {
  if (numerator % denominator == 0) return toString(numerator / denominator);
  return fmt::format("{}", static_cast<double>(numerator) / static_cast<double>(denominator));
}

std::string csvField(const std::string& text) {
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::string result = "\"";
  for (const char c : text) result.append(c == '"' ? 2 : 1, c);
  return result + '"';
}

std::string csvLine(std::vector<std::string> fields) {
  for (std::string& field : fields) field = csvField(harmless(field));
  return joined(fields, ",") + '\n';
}

class FunctionExport {
public:
  explicit FunctionExport(const summary::PointSummary& summary)
      : observed_(std::array{&summary}), predicates_(*summary.point) {
    const model::Point& point = *summary.point;
    for (const model::Column& column : point.columns) {
      if (column.time != model::Column::Time::Entry || column.type.isPointer()) continue;
      const Expr input = logic::onEntry(point, column.meaning);
      if (point.imported || input == column.meaning) inputs_.push_back(input);
    }
  }

  void appendTo(PrecisFile& file) {
    std::vector<std::pair<Expr, Functions>> outputs;
    for (const Expr& output : infer::outputsOf(observed_)) {
      if (!isWanted(output)) continue;
      Functions functions = functionsOf(output);
      file.omitted += std::erase_if(functions, [](const auto& entry) { return !entry.second; });
      file.written += functions.size();
      if (!functions.empty()) outputs.emplace_back(output, std::move(functions));
    }
    if (outputs.empty()) return;
    for (const auto& [output, functions] : outputs) addInputs(functions);
    if (file.functions++ > 0) file.text += '\n';
    file.text += header();
    for (const auto& [output, functions] : outputs) {
      file.text += harmless(model::print(output)) + ":\n";
      for (const auto& [word, function] : functions) file.text += line(word, *function);
    }
  }

private:
  /// Pointers have no linear functions, and what the code never writes is no output.
  bool isWanted(const Expr& output) const {
    const auto type = observed_.types()(output);
    if (!type || type->isPointer()) return false;
    return observed_.point().imported || output == model::returned() ||
           std::ranges::any_of(observed_.finished().list(), [&](std::size_t index) {
             const logic::Output* own = observed_[index].trace.output(output);
             return own != nullptr && (own->written || !own->certain);
           });
  }

  Functions functionsOf(const Expr& output) const {
    const auto values = infer::valuesOf(observed_, output);
    Functions functions;
    for (const std::size_t index : observed_.finished().list()) {
      const infer::Route& route = observed_[index];
      if (!route.seen().has(output)) continue;
      const auto value = values.find(index);
      std::optional<LinearFunction> function;
      if (route.trace.path.complete && value != values.end() &&
          value->second.basis != infer::OutputValue::Basis::WeakFit) {
        function = solve(value->second.holds, output, route);
      }
      const std::string word = predicates_.wordOf(route.trace.path, route.group->key);
      auto& known = functions.try_emplace(word, function).first->second;
      if (known != function) known.reset();
    }
    return functions;
  }

  /// Nothing unless `equation` is linear in the output and in recorded entry values.
  std::optional<LinearFunction> solve(const Expr& equation, const Expr& output,
                                      const infer::Route& route) const {
    if (equation[0] == output && equation[1].is(model::Op::Float)) {
      return LinearFunction{{model::integer(1), fmt::format("{}", equation[1].real())}};
    }
    const logic::Linear sum = logic::differenceOf(equation[0], equation[1], observed_.types());
    const auto own = std::ranges::find(sum.terms, output, &logic::Term::factor);
    if (own == sum.terms.end()) return std::nullopt;
    LinearFunction function{{model::integer(1), quotient(-sum.constant, own->coefficient)}};
    for (const auto& [factor, coefficient] : sum.terms) {
      if (factor == output) continue;
      if (!route.seen().has(factor) || !observed_.isEntryState(factor) ||
          logic::sortOf(factor, observed_.types()) == logic::Sort::Pointer) {
        return std::nullopt;
      }
      function[factor] = quotient(-coefficient, own->coefficient);
    }
    return function;
  }

  void addInputs(const Functions& functions) {
    for (const auto& [word, function] : functions) {
      for (const auto& [input, coefficient] : *function) {
        if (input != model::integer(1) && std::ranges::find(inputs_, input) == inputs_.end()) {
          inputs_.push_back(input);
        }
      }
    }
  }

  std::string header() const {
    std::vector<std::string> names;
    names.reserve(inputs_.size());
    for (const Expr& input : inputs_) names.push_back(model::print(logic::withoutOld(input)));
    return harmless(observed_.point().name) + ":\n" + csvLine(names) +
           csvLine(predicates_.numbers());
  }

  std::string line(const std::string& word, const LinearFunction& function) const {
    std::vector<std::string> letters;
    for (const char letter : word) letters.emplace_back(1, letter);
    std::vector<std::string> coefficients;
    for (const Expr& input : inputs_) {
      const auto term = function.find(input);
      coefficients.push_back(term == function.end() ? "0" : term->second);
    }
    coefficients.push_back(function.at(model::integer(1)));
    return joined(letters, ",") + (word.empty() ? "-> " : " -> ") + csvLine(coefficients);
  }

  infer::ObservedPoint observed_;
  Predicates predicates_;
  /// In timed form.
  std::vector<Expr> inputs_;
};

} // namespace

PrecisFile precisFile(const summary::Summaries& summaries) {
  std::multimap<std::tuple<std::string, std::uint32_t, std::string>, const summary::PointSummary*>
      functions;
  for (const auto& [fingerprint, summary] : summaries) {
    const model::Point& point = *summary.point;
    if (point.kind != model::Point::Kind::Function || summary.groups.empty()) continue;
    functions.emplace(std::tuple(point.file, point.line, point.name), &summary);
  }
  PrecisFile file;
  for (const auto& [place, summary] : functions) FunctionExport(*summary).appendTo(file);
  return file;
}

} // namespace tacit::exporting
