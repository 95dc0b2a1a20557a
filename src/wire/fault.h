// What the pass, the runtime and `tacit inject` know of each other.
//
// A module built with `--tacit-inject` carries its own bitcode, and each of its functions starts
// by looking for a stand-in. `tacit inject` compiles that bitcode again, with fault sites and with
// whatever `--tacit-enforce` adds, into one shared library: the overlay. The program loads it, and
// the overlay's functions then run in place of its own, on its own globals.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace tacit::wire::fault {

inline constexpr std::uint32_t kVersion = 2;

/// The paths of the overlay and of the `Control`.
inline constexpr const char* kOverlayVariable = "TACIT_OVERLAY";
inline constexpr const char* kControlVariable = "TACIT_FAULT";
/// A `void (Offer*)` that the overlay exports.
inline constexpr const char* kAdoptSymbol = "__tacit_adopt";
/// After the path of a module's bitcode, names the file with its `model::SiteMap`.
inline constexpr const char* kSiteMapSuffix = ".sites";

/// One for each module of the program.
struct Offer {
  std::uint64_t version;
  std::uint64_t hash;
  std::uint64_t bytes;
  /// The compiler's arguments, one on each line, then a zero, then the bitcode.
  const char* contents;
  /// The addresses of all that the module's functions name.
  void* const* symbols;
  /// One for each function, null until there is an overlay.
  void** standIns;
};

/// The layout of a type. Number 0 is a byte, which also stands for what is not known.
struct Shape {
  enum class Kind : std::uint32_t { Scalar, Pointer, Array, Record };

  Kind kind;
  std::uint32_t bytes;
  /// Of elements or parts.
  std::uint32_t count;
  /// The shape of the pointee or element, or the first part.
  std::uint32_t inner;
};

struct Part {
  std::uint32_t name;
  std::uint32_t shape;
  std::uint32_t offset;
  /// For a bit-field. Otherwise zero.
  std::uint16_t shift;
  std::uint16_t bits;
};

struct Lines {
  std::uint32_t first;
  std::uint32_t last;
};

struct Variable {
  std::uint32_t name;
  std::uint32_t shape;
  /// For a global, its number among the offer's symbols.
  std::uint32_t symbol;
  /// Whether the program never takes its address.
  std::uint32_t inRegister;
  Lines scope;
};

/// The start of a basic block, and the variables of its function.
struct Site {
  Lines lines;
  std::uint32_t firstVariable;
  std::uint32_t variables;
};

/// One for each module of the overlay, in the section `tacit_units`.
struct Unit {
  std::uint64_t hash;
  std::uint64_t functions;
  std::uint64_t siteCount;
  /// They come first among the variables.
  std::uint64_t globals;
  void* const* standIns;
  const Site* sites;
  const Variable* variables;
  const Shape* shapes;
  const Part* parts;
  const char* names;
  /// Where its code looks for the offer's symbols.
  void* const** symbols;
  /// What the checks need done before they run, once there are symbols. May be null.
  void (*start)();
  /// Sites are numbered through all the units, in their order. The runtime fills this in.
  std::uint64_t firstSite;
};

/// On the stack during each call. The address of each of the function's variables follows it.
struct Frame {
  Frame* caller;
  const Unit* unit;
  std::uint64_t site;
  /// Tells a live frame from what `longjmp` or an exception left behind.
  std::uintptr_t seal;
};

inline constexpr std::uint32_t kMostHops = 4;

/// The way to one bit, which holds in any overlay wherever that has put things.
struct Aim {
  static constexpr std::uint32_t kGlobal = UINT32_MAX;

  /// How many calls out from the site the variable is.
  std::uint32_t depth;
  std::uint32_t unit;
  std::uint32_t variable;
  /// How many pointers are followed. An offset is added before each, and one at the end.
  std::uint32_t hops;
  std::array<std::uint64_t, kMostHops + 1> offsets;
  std::uint32_t bitInByte;
};

/// What was hit, for people.
struct Victim {
  /// `list->next->value`.
  std::array<char, 256> text;
  /// The site that the variable's function had reached.
  std::uint32_t ownerSite;
  std::uint32_t bit;
  std::uint32_t inRegister;
};

struct Firing {
  /// As `tacit show` gives it.
  std::array<char, 16> id;
  std::uint64_t firstStep;
  std::atomic<std::uint64_t> count;
};

inline constexpr std::uint32_t kMostFirings = 1U << 16U;

enum class Mode : std::uint32_t {
  Survey, ///< Each module leaves its contents beside the control's folder, and runs its own code.
  Census, ///< Count the executions of each site.
  Draw,   ///< Strike where the seed says, and record the aim.
  Repeat, ///< Strike where the aim says.
};

/// A file that `tacit` and all the processes of one run share. A step is one visit to a site.
struct Control {
  Mode mode;
  std::uint32_t site;
  /// The first is 1.
  std::uint64_t execution;
  std::uint64_t seed;
  std::uint64_t stepLimit;
  std::uint64_t memoryBytes;
  std::uint64_t fileBytes;
  std::uint64_t cpuSeconds;
  Aim aim;

  Victim victim;
  std::atomic<std::uint64_t> steps;
  std::atomic<std::uint64_t> executions;
  /// Zero unless a bit was flipped.
  std::uint64_t struckAt;
  std::atomic<std::uint32_t> adopted;
  /// Modules from another version of the wrappers, or that the overlay lacks.
  std::atomic<std::uint32_t> misfits;
  /// Processes that have loaded the overlay and have not gone through `exit`.
  std::atomic<std::int32_t> unfinished;
  std::atomic<std::uint32_t> firings;
  /// Whether code that keeps no shadow has run, and its name if that is known.
  std::uint32_t metStranger;
  std::array<char, 256> stranger;
};

/// In the file, `kMostFirings` of these follow the control, and then a count for each site.
inline Firing* firingsOf(Control& control) { return reinterpret_cast<Firing*>(&control + 1); }
inline std::atomic<std::uint64_t>* countsOf(Control& control) {
  return reinterpret_cast<std::atomic<std::uint64_t>*>(firingsOf(control) + kMostFirings);
}

} // namespace tacit::wire::fault

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
/// A constructor of each module calls it. It does nothing outside `tacit inject`.
void __tacit_offer(tacit::wire::fault::Offer* offer);
void __tacit_adopt(tacit::wire::fault::Offer* offer);
/// If set, it gets each violation in place of the handler and the report. `slot` is the check's
/// own, and starts at zero.
extern void (*__tacit_violation_sink)(const char* id, std::uint32_t* slot);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
