// The places at which `tacit learn --record paths` watches a program: its branches, and the values
// that it loads, stores, passes, returns and compares.
#pragma once

#include "base/bytes.h"
#include "model/point.h"

namespace tacit::model {

using SiteId = std::uint32_t;

struct Site {
  enum class Kind : std::uint8_t {
    Entry,
    /// Where an exception is caught or cleaned up after.
    Landing,
    /// The steps of a path. The outcomes of one condition or jump are sites in a row.
    Branch,
    Case,
    Load,
    Store,
    Argument,
    Result,
    Return,
    /// Its value is the left side less the right. For reals, that counts the doubles between them.
    Comparison,
  };

  /// Of a pointer, only whether it is null is seen.
  enum class Scalar : std::uint8_t { Integer, Pointer, Real };

  Kind kind = Kind::Entry;
  Scalar scalar = Scalar::Integer;
  /// An index into the table's functions.
  std::uint32_t function = 0;
  /// Its place among the function's sites of its kind.
  std::uint32_t ordinal = 0;
  std::uint32_t line = 0;
  /// For a branch, where its condition starts.
  std::uint32_t column = 0;
  /// For a step, its place among the outcomes: false before true. For an argument, its position.
  std::uint32_t index = 0;
  /// The variable, field, callee, operator or case, if known.
  std::string name;
  /// For a site without a value, the lines that run from there up to the next step.
  std::vector<std::uint32_t> lines;

  bool isStep() const { return kind == Kind::Branch || kind == Kind::Case; }
  bool hasValue() const { return kind >= Kind::Load; }
  bool holdsReals() const { return scalar == Scalar::Real && kind != Kind::Comparison; }
};

/// Something that a line reads, writes or calls, from which the flow of values between lines
/// follows. It needs no probe, so it also covers locals and constants, which have no sites.
struct Mention {
  enum class Kind : std::uint8_t {
    ReadLocal,
    ReadParameter,
    ReadMemory,
    /// Also where the address of a local is passed to a call. A parameter counts as a local.
    WriteLocal,
    WriteMemory,
    Call,
    Return,
  };

  Kind kind = Kind::ReadLocal;
  /// As in `Site::name`.
  std::string name;
  /// The constant that is written, passed or returned, as a site would have it.
  std::optional<std::int64_t> constant;

  friend bool operator==(const Mention&, const Mention&) = default;
};

/// What a line's code consists of.
struct LineWork {
  std::uint32_t line = 0;
  std::uint32_t arithmetic = 0;
  std::uint32_t conditions = 0;
  std::uint32_t constants = 0;
  std::uint32_t stores = 0;
  std::uint32_t calls = 0;
  std::vector<Mention> mentions;
};

struct SiteFunction {
  std::string name;
  /// Tells overloads and instances apart.
  std::string symbol;
  /// An index into the table's files.
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  /// In order.
  std::vector<LineWork> lines;
};

struct SiteTable {
  std::vector<SourceFile> files;
  std::vector<SiteFunction> functions;
  std::vector<Site> sites;
};

/// Names a site in a way that survives most edits: "store 3 of ring_push".
std::string idOf(const Site& site, const SiteFunction& function);
/// Whether `text` has that form, for a site with a value.
bool isValueSiteId(std::string_view text);

void encode(ByteWriter& out, const SiteTable& table);
/// Throws `Error` unless every index is in range, and each step follows its earlier outcomes.
/// The first version of the encoding has no mentions.
SiteTable decodeSiteTable(ByteReader& in, bool hasMentions = true);

} // namespace tacit::model
