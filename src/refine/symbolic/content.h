// The bytes of one object, as writes that lie over what it held at first.
#pragma once

#include "refine/symbolic/term.h"

#include <map>
#include <memory>

namespace tacit::symbolic {

class Content;
using ContentPtr = std::shared_ptr<const Content>;

class Content {
public:
  /// What object `id` held at first, which is best read in units of `granule` bytes.
  static Content original(ObjectId id, unsigned granule);
  static Content filled(Term byte);
  static ContentPtr merged(Term condition, const ContentPtr& ifTrue, const ContentPtr& ifFalse);

  /// The lowest byte comes first.
  Term read(Term offset, unsigned bytes) const;
  void write(Term offset, Term value);
  void copy(Term offset, Term length, const ContentPtr& source, Term sourceOffset);

private:
  struct Layer;

  Term readCells(std::int64_t offset, unsigned bytes) const;
  Term readHalves(Term offset, unsigned bytes) const;
  Term readBelow(Term offset, unsigned bytes) const;
  Term readLayer(Term offset, unsigned bytes) const;
  void cover(Layer layer);

  /// The latest writes, by their constant offsets. They do not overlap.
  std::map<std::int64_t, Term> cells_;
  std::shared_ptr<const Layer> below_;
};

inline unsigned bytesOf(Term value) { return value->bits / 8; }

} // namespace tacit::symbolic
