#include "profile/proofs.h"

#include "base/error.h"
#include "model/encoding.h"
#include "profile/shard.h"

namespace tacit::profile {

Proofs::Proofs(std::span<const Part> parts) {
  for (const Part& part : parts) try {
      ByteReader in(part.bytes);
      for (std::size_t left = in.count(); left > 0; --left) {
        Key key{in.number(), in.text()};
        Assumptions assumptions(in.count());
        for (std::string& each : assumptions) each = in.text();
        add(std::move(key), std::move(assumptions));
      }
    } catch (const Error& error) {
      throwDamaged(part.source, error.what());
    }
}

Proofs::Key Proofs::keyOf(const model::Contract& contract, const model::Invariant& line) {
  return {contract.point ? model::fingerprint(*contract.point) : 0,
          model::invariantId(contract, line)};
}

void Proofs::add(Key key, Assumptions assumptions) {
  const auto [known, isNew] = proofs_.try_emplace(std::move(key), assumptions);
  if (std::pair(assumptions.size(), assumptions) < std::pair(known->second.size(), known->second))
    known->second = std::move(assumptions);
}

void Proofs::add(const model::Contract& contract, const model::Invariant& line,
                 Assumptions assumptions) {
  add(keyOf(contract, line), std::move(assumptions));
}

void Proofs::remove(const model::Contract& contract, const model::Invariant& line) {
  proofs_.erase(keyOf(contract, line));
}

const Proofs::Assumptions* Proofs::of(const model::Contract& contract,
                                      const model::Invariant& line) const {
  if (proofs_.empty()) return nullptr;
  const auto found = proofs_.find(keyOf(contract, line));
  return found == proofs_.end() ? nullptr : &found->second;
}

Part Proofs::asPart(std::uint64_t build) const {
  ByteWriter out;
  out.number(proofs_.size());
  for (const auto& [key, assumptions] : proofs_) {
    out.number(key.first);
    out.text(key.second);
    out.number(assumptions.size());
    for (const std::string& each : assumptions) out.text(each);
  }
  return {.section = Section::Proofs, .build = build, .bytes = out.bytes()};
}

} // namespace tacit::profile
