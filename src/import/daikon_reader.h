#pragma once

#include "import/daikon_layout.h"
#include "import/line_reader.h"
#include "import/row_writer.h"

#include <compare>
#include <map>
#include <optional>

namespace tacit::import {

/// Reads Daikon's declarations and samples. Declarations carry over to later files; calls do not.
class DaikonReader {
public:
  DaikonReader(RowWriter& rows, Report& report) : rows_(rows), report_(report) {}

  /// Says whether the last record was whole.
  bool read(LineReader& lines);
  bool hasDeclarations() const { return !sites_.empty(); }

private:
  struct MethodState {
    Method method;
    /// Made for the first row, by when the exits are known.
    std::optional<Layout> layout;
    std::uint32_t pointId = 0;
    std::size_t number = 0;
  };

  /// A declared point.
  struct Site {
    Declaration declaration;
    std::string file;
    MethodState* state = nullptr;
    std::uint32_t exitIndex = 0;
  };

  /// Orders open calls so that those which one exit may close are together, the latest last.
  struct CallKey {
    std::optional<Word> nonce;
    /// Zero with no nonce, when all methods share a stack.
    std::size_t method = 0;
    std::uint64_t sequence = 0;

    friend auto operator<=>(const CallKey&, const CallKey&) = default;
  };

  struct OpenCall {
    MethodState* state = nullptr;
    Sample entry;
  };
  using OpenCalls = std::map<CallKey, OpenCall>;

  void readRecord(std::string_view line, LineReader& lines);
  bool readHeader(std::string_view keyword, std::string_view argument, LineReader& lines);
  void declare(Declaration declaration, const LineReader& lines);
  void attach(Site& site, const LineReader& lines);
  void readSample(const Site& site, LineReader& lines);
  void enter(MethodState& state, std::optional<Word> nonce);
  bool leave(const Site& site, std::optional<Word> nonce);
  void abandonOpenCalls();
  void emit(MethodState& state, const Call& call, bool unfinished);

  RowWriter& rows_;
  Report& report_;
  std::string file_;
  Dialect dialect_;
  std::map<std::string, Site, std::less<>> sites_;
  std::map<std::string, MethodState> methods_;
  OpenCalls open_;
  /// Kept for their memory, so that a call allocates nothing.
  std::vector<OpenCalls::node_type> spare_;
  std::uint64_t entries_ = 0;
  Sample sample_;
  Row row_;
};

} // namespace tacit::import
