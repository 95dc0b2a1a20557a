// A function made ready to execute, with the loops and `$names` that the pass gave it.
#pragma once

#include "instrument/regions.h"
#include "instrument/spec_names.h"
#include "instrument/variables.h"

namespace tacit::instrument {
struct Draft;
struct ModuleFacts;
struct Subject;
} // namespace tacit::instrument

namespace tacit::symbolic {

using instrument::Region;
using instrument::Variable;

class Routine {
public:
  struct Block {
    /// In reverse post-order.
    unsigned order = 0;
    /// From the outside in.
    llvm::SmallVector<const Region*, 2> cycles;
  };

  /// A `$name`, and where its value is at hand.
  struct Internal {
    const Region* region = nullptr;
    model::Column column;
    unsigned shift = 0;
  };
  using Captures = llvm::SmallVector<std::pair<unsigned, const llvm::Value*>, 1>;

  Routine(llvm::Function& function, instrument::ModuleFacts& facts,
          const instrument::SpecNames& names);
  ~Routine();

  const llvm::Function& original() const { return original_; }
  /// A copy of the original in the shape that the pass describes.
  const llvm::Function& body() const { return body_; }
  const instrument::SpecNames& names() const { return names_; }
  /// As the source spells it.
  const std::string& name() const { return name_; }

  /// Null for code that gets no probes.
  const instrument::Variables* variables() const;
  /// Of the function, for a null region, or of a loop. Null where there is none.
  const model::Point* pointOf(const Region* region) const;
  const std::map<const Region*, model::Point>& points() const { return points_; }

  const Block& blockOf(const llvm::BasicBlock* block) const { return blocks_.at(block); }
  unsigned orderOf(const Region* cycle) const { return cycleOrders_.at(cycle); }
  /// Of an argument or an instruction. They rise along a block.
  unsigned slotOf(const llvm::Value* value) const { return slots_.at(value); }
  unsigned slots() const { return slots_.size(); }

  const std::vector<Internal>& internals() const { return internals_; }
  /// The internals, by index, that get their values just before `site`. May be null.
  const Captures* capturesAt(const llvm::Instruction* site) const;

private:
  void describePoints();
  void addInternals(instrument::Draft& draft, const Region* region);
  void number(const instrument::Regions& regions);

  llvm::Function& original_;
  llvm::Function& body_;
  const instrument::SpecNames& names_;
  std::string name_;
  std::unique_ptr<instrument::Subject> subject_;
  std::unique_ptr<instrument::Regions> regions_;
  std::map<const Region*, model::Point> points_;
  llvm::DenseMap<const llvm::BasicBlock*, Block> blocks_;
  llvm::DenseMap<const Region*, unsigned> cycleOrders_;
  llvm::DenseMap<const llvm::Value*, unsigned> slots_;
  std::vector<Internal> internals_;
  llvm::DenseMap<const llvm::Instruction*, Captures> captures_;
};

/// Whether it is some routine's body, and so no part of the program.
bool isBody(const llvm::Function& function);

} // namespace tacit::symbolic
