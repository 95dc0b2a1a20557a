// The module as it was before any probe, kept in the object file for `tacit refine`.
#pragma once

#include "instrument/ir.h"
#include "instrument/options.h"

namespace tacit::instrument {

/// It holds one copy after another: the size of a zstd frame in 8 bytes, and the frame.
inline constexpr StringRef kBitcodeSection = ".tacit.bitcode";
/// The local symbol of a copy, which tells whose are the local symbols round it.
inline constexpr StringRef kBitcodeSymbol = "__tacit_bitcode";

/// False for a static variable that no code writes or hands on, which is as good as a constant.
bool canVary(const llvm::GlobalVariable& global);

class BitcodeCopy {
public:
  /// Only an ordinary build gets one. The others are for shipping, or no longer behave as written.
  BitcodeCopy(llvm::Module& module, const Options& options);

  /// For after the probes. Also keeps the optimiser from removing or reshaping the static
  /// functions and variables, which a replay reaches by their symbols.
  void embed();

private:
  llvm::Module& module_;
  llvm::SmallVector<std::uint8_t, 0> frame_;
  std::vector<std::string> symbols_;
};

} // namespace tacit::instrument
