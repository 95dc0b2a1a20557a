#include "import/daikon_reader.h"

#include "base/error.h"
#include "import/input_limits.h"

#include <fmt/core.h>

namespace tacit::import {
namespace {

constexpr std::string_view kNonceLabel = "this_invocation_nonce";

std::optional<Word> readNonce(LineReader& lines, const Declaration& declaration) {
  if (!lines.skip(kNonceLabel)) {
    const auto line = lines.nextFilled();
    if (!line) return std::nullopt;
    if (!sameWord(*line, kNonceLabel)) {
      const bool mayBeCut = lines.lineIsOpen() && kNonceLabel.starts_with(*line);
      if (mayBeCut) throw CutOff{};
      lines.putBack();
      return std::nullopt;
    }
  }
  const auto line = lines.nextFilled();
  if (!line) throw CutOff{};
  const auto nonce = parseInteger(*line);
  if (!nonce) {
    lines.fail(fmt::format("{} is no nonce for {}; write an integer", shown(*line),
                           shown(declaration.name())));
  }
  return static_cast<Word>(*nonce);
}

} // namespace

bool DaikonReader::read(LineReader& lines) {
  file_ = lines.name();
  dialect_ = {};
  bool whole = true;
  try {
    while (const auto line = lines.nextFilled()) readRecord(*line, lines);
  } catch (const CutOff&) {
    whole = false;
  }
  abandonOpenCalls();
  return whole;
}

void DaikonReader::readRecord(std::string_view line, LineReader& lines) {
  auto site = sites_.find(line);
  if (site == sites_.end() && line.find('\\') != std::string_view::npos) {
    site = sites_.find(unescapeName(line));
  }
  if (site != sites_.end()) {
    readSample(site->second, lines);
    return;
  }
  if (line.starts_with('#') || line.starts_with("//")) return;
  std::string_view argument = line;
  const std::string keyword = lowered(takeWord(argument));
  if (keyword == "ppt") {
    declare(readDeclarationV2(argument, lines, dialect_), lines);
  } else if (keyword == "declare") {
    declare(readDeclarationV1(lines, dialect_), lines);
  } else if (!readHeader(keyword, argument, lines)) {
    if (lines.lineIsOpen() && hasDeclarations()) throw CutOff{};
    lines.fail(line.find(":::") != std::string_view::npos
                   ? fmt::format("{} is not declared; name its .decls file too", shown(line))
                   : fmt::format("expected a declaration or a declared point's name but found {}; "
                                 "check that the trace and its declarations belong together",
                                 shown(line)));
  }
}

bool DaikonReader::readHeader(std::string_view keyword, std::string_view argument,
                              LineReader& lines) {
  if (keyword == "decl-version") {
    if (!isOneOf(argument, {"2.0", "2,0", "2", "1.0"})) {
      lines.fail(fmt::format("version {} is unknown; write 1.0 or 2.0", shown(argument)));
    }
  } else if (keyword == "input-language") {
    dialect_.isC = isOneOf(argument, {"C/C++", "C", "C++"});
  } else if (keyword == "var-comparability" || keyword == "varcomparability") {
    if (argument.empty()) argument = lines.nextFilled().value_or("");
    if (!isOneOf(argument, {"none", "implicit"})) {
      lines.fail(fmt::format("comparability {} is unknown; use none or implicit", shown(argument)));
    }
    dialect_.usesComparability = sameWord(argument, "implicit");
  } else if (keyword == "listimplementors") {
    while (!lines.next().value_or("").empty()) {
    }
  } else {
    return false;
  }
  return true;
}

void DaikonReader::declare(Declaration declaration, const LineReader& lines) {
  const auto [position, isNew] = sites_.try_emplace(declaration.name());
  Site& site = position->second;
  if (!isNew) {
    if (site.declaration == declaration) return;
    if (site.file == file_) {
      if (lines.ahead().empty()) throw CutOff{};
      lines.fail(fmt::format("the declaration of {} that ends here differs from an earlier one; "
                             "put each build's trace in a file of its own",
                             shown(declaration.name())));
    }
    // Another program or build has a point of the same name.
    abandonOpenCalls();
  }
  site.declaration = std::move(declaration);
  site.file = file_;
  if (isNew) attach(site, lines);
  if (site.declaration.kind != Declaration::Kind::Throw) site.state->layout.reset();
}

void DaikonReader::attach(Site& site, const LineReader& lines) {
  using Kind = Declaration::Kind;
  const Declaration& declaration = site.declaration;
  const Kind kind = declaration.kind;
  const bool isCall = kind == Kind::Enter || kind == Kind::Exit || kind == Kind::Throw;
  const std::string key = isCall ? declaration.owner + ":::ENTER" : declaration.name();
  site.state = &methods_.try_emplace(key, MethodState{.number = methods_.size() + 1}).first->second;
  Method& method = site.state->method;
  if (kind == Kind::Exit) {
    if (method.exits.size() == kMaxExits) {
      lines.fail(fmt::format("{} has more exits than the limit of {}; leave it out of the trace",
                             shown(declaration.owner), kMaxExits));
    }
    site.exitIndex = method.exits.size();
    method.exits.push_back(&declaration);
  } else if (kind != Kind::Throw) {
    method.entry = &declaration;
  }
}

void DaikonReader::readSample(const Site& site, LineReader& lines) {
  using Kind = Declaration::Kind;
  const std::uint64_t firstLine = lines.lineNumber();
  const std::optional<Word> nonce = readNonce(lines, site.declaration);
  const bool mayBeCut = lines.lineIsOpen() || (!nonce && lines.ahead().empty());
  sample_.read(lines, site.declaration);
  const Kind kind = site.declaration.kind;
  if (kind == Kind::Enter) {
    enter(*site.state, nonce);
  } else if (kind != Kind::Exit && kind != Kind::Throw) {
    emit(*site.state, {.entry = &sample_}, false);
  } else if (!leave(site, nonce)) {
    if (mayBeCut) throw CutOff{};
    throw Error(fmt::format("{}:{}: {} has no entry before it; import the trace from its start, "
                            "and give nonces to calls that interleave",
                            file_, firstLine, shown(site.declaration.name())));
  }
}

void DaikonReader::enter(MethodState& state, std::optional<Word> nonce) {
  const CallKey key{nonce, nonce ? state.number : 0, ++entries_};
  OpenCalls::iterator call;
  if (spare_.empty()) {
    call = open_.try_emplace(key).first;
  } else {
    spare_.back().key() = key;
    call = open_.insert(std::move(spare_.back())).position;
    spare_.pop_back();
  }
  call->second.state = &state;
  std::swap(call->second.entry, sample_);
}

bool DaikonReader::leave(const Site& site, std::optional<Word> nonce) {
  MethodState& state = *site.state;
  const bool returns = site.declaration.kind == Declaration::Kind::Exit;
  if (state.method.entry == nullptr) {
    if (returns) emit(state, {.exit = &sample_, .exitIndex = site.exitIndex}, false);
    return true;
  }
  const CallKey last{nonce, nonce ? state.number : 0, UINT64_MAX};
  for (const auto after = open_.upper_bound(last); after != open_.begin();) {
    const auto latest = std::prev(after);
    if (latest->first.nonce != last.nonce || latest->first.method != last.method) break;
    const OpenCall& call = spare_.emplace_back(open_.extract(latest)).mapped();
    if (call.state == &state && returns) {
      emit(state, {&call.entry, &sample_, site.exitIndex}, false);
    } else {
      emit(*call.state, {.entry = &call.entry}, true);
    }
    if (call.state == &state) return true;
  }
  return false;
}

void DaikonReader::abandonOpenCalls() {
  for (const auto& [key, call] : open_) emit(*call.state, {.entry = &call.entry}, true);
  open_.clear();
}

void DaikonReader::emit(MethodState& state, const Call& call, bool unfinished) {
  if (!state.layout) {
    const Layout& layout = state.layout.emplace(
        state.method, [&](const std::string& name) { return sites_.contains(name); });
    state.pointId = rows_.addPoint(file_, layout.point());
    if (layout.omittedVariables() != 0) {
      report_.warnings.push_back(fmt::format(
          "{}: {} has more than {} variables; the {} most deeply nested are left out", file_,
          shown(layout.point()->name), kMaxRecordedVariables, layout.omittedVariables()));
    }
  }
  state.layout->fillColumns(call, row_);
  if (!unfinished) {
    rows_.limitAbsences(state.pointId, row_);
    state.layout->fillTail(call, row_);
  }
  rows_.write(state.pointId, row_, unfinished);
}

} // namespace tacit::import
