// Methods, references, containers, lambdas, exceptions and a type's invariant.
// RUN: %learn -O2 -DSLACK=0
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec
// RUN: tacit-c++ -std=c++20 -O2 -DSLACK=0 --tacit-enforce=%t.spec %s -o %t.same
// RUN: %t.same 2>&1 | count 0
// RUN: tacit-c++ -std=c++20 -O0 -DSLACK=1 --tacit-enforce=%t.spec %s -o %t.new
// RUN: env TACIT_ON_VIOLATION=log %t.new 2> %t.log
// RUN: FileCheck %s --check-prefix=TYPE < %t.log
// RUN: FileCheck %s --check-prefix=VECTOR < %t.log
// RUN: FileCheck %s --check-prefix=LAMBDA < %t.log
#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace shop {

class Shelf {
public:
  explicit Shelf(int capacity) : capacity_(capacity) {}
  ~Shelf() { count_ = capacity_ + 1; }

  // TYPE:      tacit: shop::Shelf::put broke its contract
  // TYPE:      invariant {{.*}}this->count_ <= this->capacity_ (of shop::Shelf, on exit)
  // TYPE-NEXT: with this->count_ = [[#]], this->capacity_ = [[#]]
  // TYPE:      at shop::Shelf::put() (
  void put() {
    if (count_ >= capacity_ + SLACK) throw std::length_error("full");
    ++count_;
  }
  void take() {
    if (count_ > 0) --count_;
  }

private:
  int count_ = 0;
  int capacity_;
};

} // namespace shop

// VECTOR:      ensures len(log) == old(len(log)) + 1
// VECTOR-NEXT: with len(log) = 2, old(len(log)) = 0
void note(std::vector<int>& log, int value) {
  if (log.size() < 100000) log.push_back(value);
  if (SLACK) log.push_back(value);
}

int main() {
  std::vector<int> log;
  for (int round = 0; round < 200; ++round) {
    shop::Shelf shelf(1 + (std::rand() % 9));
    for (int i = 0; i < 30; ++i) try {
        std::rand() % 3 == 0 ? shelf.take() : shelf.put();
      } catch (const std::length_error&) {
        note(log, std::rand());
      }
    int total = std::rand() % 1000;
    // LAMBDA: tacit: main::add broke its contract
    const auto add = [&total](int amount) { total += amount + SLACK; };
    add(std::rand() % 1000);
  }
}
