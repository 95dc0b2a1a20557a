// What the standard libraries' functions and types mean, so that their insides need not show.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

struct LibraryCall {
  enum class Kind : std::uint8_t {
    Other,
    Length,
    Empty,
    Element,
    Front,
    Back,
    Data,
    /// Another method of a container, which leaves it as it is.
    Observer,
    Mutator,
    /// `get`, `*` or `->` of a smart pointer.
    Pointer,
    HasPointer,
    StringLength,
    Min,
    Max,
    Abs,
  };

  Kind kind = Kind::Other;
  /// Whether the template's argument is a signed integer.
  bool isSigned = true;
  /// For a container, whether changing it runs no code of the user's and touches no record.
  bool holdsScalars = false;

  bool givesElement() const { return kind >= Kind::Element && kind <= Kind::Data; }
};

class Library {
public:
  LibraryCall classify(const CallBase& call);

private:
  llvm::DenseMap<const Function*, LibraryCall> known_;
};

/// The function that `call` names, through any alias, or null.
Function* calleeOf(const CallBase& call);
/// `push` for `Stack<int>::push(int)`, `memcpy` for `__memcpy_chk`.
std::string shortNameOf(const Function& function);

/// Whether it is `free`, `realloc`, `reallocarray` or an `operator delete`.
bool isDeallocator(const Function& function);

/// For a function of the C library that writes the program's memory only through some of its
/// arguments: the half-open range of their indexes, which may be empty.
std::optional<std::pair<unsigned, unsigned>> writtenArgumentsOf(const Function& function);

/// Where a container keeps its length.
struct Container {
  const DIType* element = nullptr;
  /// The offset of the count, or of the pointer past the last element.
  std::uint64_t end = 0;
  /// The offset of the pointer to the first element, if the length is a difference.
  std::optional<std::uint64_t> begin;
  /// The length, if the type fixes it.
  std::optional<std::uint64_t> extent;
  /// The offset of the pointer to the first element, if the elements lie in a row elsewhere.
  std::optional<std::uint64_t> data;

  /// `wordAt` reads the 64 bits at an offset in the container.
  Value* length(ProbeBuilder& builder, llvm::function_ref<Value*(std::uint64_t)> wordAt) const;
};

std::optional<Container> containerOf(const DIType* type);
/// For a smart pointer that starts with its raw pointer: the type pointed to.
std::optional<const DIType*> smartPointeeOf(const DIType* type);

} // namespace tacit::instrument
