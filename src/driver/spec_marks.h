// Makes a compiler cache see the specs, which only the pass reads.
#pragma once

#include <span>
#include <string>

namespace tacit::driver {

/// The path of a header for `-include`, which lasts through `exec`. It adds no code, but leaves
/// each spec's name and a hash of its text in the preprocessor's output. A cache takes both the
/// files and the text that it hashes from there.
std::string headerMarking(std::span<const std::string> specs);

} // namespace tacit::driver
