#include "base/hash.h"

#include <xxhash.h>

namespace tacit {

std::uint64_t stableHash(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

} // namespace tacit
