#include "instrument/sequence_tail.h"

#include "instrument/draft.h"
#include "instrument/runtime.h"

namespace tacit::instrument {

void layOutTail(Draft& draft) {
  model::Point& point = draft.point;
  for (TailPart& part : draft.tail) {
    const auto length = llvm::find_if(point.columns, [&](const model::Column& column) {
      return column.time == part.length.time && column.meaning == part.length.meaning;
    });
    part.description.length = length - point.columns.begin();
    if (part.read) part.description.absentBit = point.flagBits++;
    point.sequences.push_back(part.description);
  }
}

std::uint32_t mostTailWords(const Draft& draft) {
  std::uint32_t words = 0;
  for (const TailPart& part : draft.tail) words += wire::maxTailWords(part.shape);
  return words;
}

void clearStages(const Draft& draft, ProbeSite& site) {
  for (const TailPart& part : draft.tail) {
    site.builder.CreateStore(site.builder.getInt64(0), wordAddress(site.builder, site.stages,
                                                                   part.stage + wire::kStagePause));
  }
}

void readTail(const Draft& draft, ProbeSite& site, Value* row, model::Column::Time time,
              llvm::function_ref<void(std::uint32_t, Value*)> flag) {
  for (const TailPart& part : draft.tail) {
    if (!part.read || draft.point.timeOf(part.description) != time) continue;
    Value* column =
        wordAddress(site.builder, row, 1 + draft.point.keyWords + part.description.length);
    flag(part.description.absentBit,
         part.read(site, site.builder.CreateLoad(site.builder.getInt64Ty(), column)));
  }
}

Value* appendTail(const Draft& draft, ProbeSite& site, Value* row, Value* words) {
  ProbeBuilder& builder = site.builder;
  for (const TailPart& part : draft.tail) {
    words = site.runtime.call(builder, "append_sequence",
                              {row, words, wordAddress(builder, site.stages, part.stage),
                               builder.getInt32(wire::maxTailWords(part.shape))},
                              builder.getInt32Ty());
  }
  return words;
}

} // namespace tacit::instrument
