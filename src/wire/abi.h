// What probes and the runtime know of each other.
//
// Every instrumented function exists twice. The plain one tests its flag and tail-calls the probed
// clone, which does this:
//
//   Word anchor;                                          // on the native stack
//   Word* frame = __tacit_enter(&module, frameWords, &anchor, point);
//   ...entry columns and their absence flags...           // the function's row is at frame[0]
//   frame[0] = rowMark(point, keyWords, fixedWords, 0);  frame[kOpenRow] = 1;
//   for (...) {                                           // a loop's row is at a constant offset
//     ...entry columns and their absence flags...
//     frame[at] = rowMark(loop, keyWords, fixedWords, 1 + outerAt);  frame[kOpenRow] = 1 + at;
//     ...key, path columns, exit columns...
//     __tacit_commit(frame, frame + at, words);           // on repeating and on leaving
//   }
//   __tacit_leave(frame, words);
//
// A frame starts with arbitrary contents, so probes write every word that they commit. Loops that
// are not nested may share room. The two stores that open a row are volatile and follow its entry
// columns, since a crash can expose the frame at any moment. Probes never form an address from
// what a frame holds: when recording stops, threads share one frame of rubbish.
//
// No entry point throws, calls back or changes `errno`. All are safe in signal handlers. Declare
// them with default visibility and `nonlazybind`: a shared library finds them in another object.
#pragma once

#include "wire/row.h"

#include <cstdint>

namespace tacit::wire {

/// Changes with anything in this folder. Parts that differ in it do not work together.
inline constexpr std::uint32_t kAbiVersion = 5;

/// The most that one activation may ask for, and so the longest row.
inline constexpr std::uint32_t kMaxFrameWords = 16000;

/// `frame[kOpenRow]` is 1 + the offset of the innermost open row, or 0 before the first opens.
inline constexpr int kOpenRow = -1;

/// What a probe puts in a row's first word. `point` is the index in the module, `fixedWords` the
/// length of an unfinished row (header, key and fixed columns), and `outer` the value of
/// `frame[kOpenRow]` for the enclosing row. The runtime writes the real header as it copies.
constexpr Word rowMark(std::uint32_t point, std::uint32_t keyWords, std::uint32_t fixedWords,
                       std::uint32_t outer) {
  return Word{point} | (Word{fixedWords} << 24U) | (Word{outer} << 40U) |
         (Word{keyWords < 0xff ? keyWords : 0xff} << 56U);
}

/// The prefix data of a plain function that is listed as `Mergeable`.
inline constexpr Word kProbedPrefix = 0x2e2e746963617423;

/// A function of which the linker keeps one copy, perhaps one that has no probes.
struct Mergeable {
  const void* function;
  std::uint64_t point;
};

/// One per translation unit, writable. A constructor of priority 1 registers it.
struct ModuleRecord {
  std::uint32_t version;
  /// Zero at first. The runtime puts the id of point 0 here.
  std::uint32_t firstPoint;
  std::uint32_t points;
  std::uint32_t mergeableCount;
  /// `stableHash` of the description.
  std::uint64_t hash;
  std::uint64_t descriptionBytes;
  /// `model::encode(module)`.
  const char* description;
  /// A byte for each point, zero at first. All become 1 if a collector is live. Above 1, the
  /// function rests: a call lowers the byte and runs the plain code.
  std::uint8_t* flags;
  /// The runtime reports those that lack `kProbedPrefix`. May be null.
  const Mergeable* mergeable;
};
static_assert(sizeof(ModuleRecord) == 56);

enum class Scalar : std::uint8_t {
  Unsigned, ///< Also an address, a `bool` and a `double`.
  Signed,
  Float, ///< 32 bits, widened to a `double`.
};

/// `bits` bits, starting `shift` bits above the byte at `offset`. `shift + bits` is at most 64.
struct Field {
  std::int32_t offset;
  std::uint8_t shift;
  std::uint8_t bits;
  Scalar scalar;
  std::uint8_t reserved;
};
static_assert(sizeof(Field) == sizeof(Word));

/// Says that `row[column]` holds an address, to be replaced by the value there. If that cannot be
/// had, the column becomes zero and bit `absentBit` of the key is set. The column is in the low
/// bits, so a probe can add it to a constant.
struct Patch {
  std::uint16_t column;
  std::uint16_t absentBit;
  std::uint8_t shift;
  std::uint8_t bits;
  Scalar scalar;
  std::uint8_t reserved;
};
static_assert(sizeof(Patch) == sizeof(Word));

} // namespace tacit::wire

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): no program's names
// clash.
#pragma GCC visibility push(default)
extern "C" {

void __tacit_register(tacit::wire::ModuleRecord* module);

/// Returns room for `frameWords` words, never null. The runtime writes to `anchor`, which must
/// live as long as the activation: its being overwritten shows that the frame was abandoned.
tacit::wire::Word* __tacit_enter(const tacit::wire::ModuleRecord* module, std::uint32_t frameWords,
                                 tacit::wire::Word* anchor, std::uint32_t point);

/// Records an open loop's row of `words` words, header and tail included, and closes it. Rows still
/// open inside it become unfinished. A row that is not open is dropped.
void __tacit_commit(tacit::wire::Word* frame, tacit::wire::Word* row, std::uint32_t words);

/// The same for the function's row. The frame is gone afterwards.
void __tacit_leave(tacit::wire::Word* frame, std::uint32_t words);

/// Leaves with every open row unfinished: before a `musttail` call or a `resume`. A frame that is
/// left with no call at all comes to the same, a little later.
void __tacit_abandon(tacit::wire::Word* frame);

/// Reads `count` fields at `root`, which may be any value, into `out`. Returns 0, or 1 with zeros
/// in `out` if any is unreadable. With a `frame`, memory freed since it was entered is unreadable
/// too: pass it for a root that was known on entry and is read later, and null otherwise.
std::uint64_t __tacit_snapshot(tacit::wire::Word* out, const void* root,
                               const tacit::wire::Field* fields, std::uint32_t count,
                               const tacit::wire::Word* frame);

/// Applies patches to a row whose key is already stored. Memory freed during the call is absent.
void __tacit_reread(const tacit::wire::Word* frame, tacit::wire::Word* row,
                    const tacit::wire::Patch* patches, std::uint32_t count);

/// Goes before a direct call of `free`, `realloc`, `reallocarray` or any `operator delete`.
/// `bytes` is 0 unless the call gives the size.
void __tacit_note_free(const void* block, std::uint64_t bytes);

/// Goes before an indirect call of type `void(ptr)` or `ptr(ptr, i64)`, with its first argument.
/// Notes the block if the callee is `free` or `realloc`.
void __tacit_note_call(const void* callee, const void* block);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
