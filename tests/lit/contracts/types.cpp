// A type's invariant holds around its public operations, though a private helper breaks it, and
// neither the operations nor a derived class repeat it.
// RUN: %contracts -O1 | FileCheck %s
#include <cstdio>
#include <cstdlib>

class Pool {
public:
  explicit Pool(int capacity) : capacity_(capacity), free_(capacity) {}

  bool take() {
    if (used_ >= capacity_) return false;
    ++used_;
    rebalance();
    return true;
  }

  void give() {
    if (used_ == 0) return;
    --used_;
    rebalance();
  }

private:
  void rebalance() { free_ = capacity_ - used_; }

  int capacity_;
  int used_ = 0;
  int free_;
};

class CountingPool : public Pool {
public:
  explicit CountingPool(int capacity) : Pool(capacity) {}

  void borrow() {
    if (take()) ++granted_;
    ++asked_;
    if (granted_ > asked_) std::abort();
  }

private:
  int asked_ = 0;
  int granted_ = 0;
};

int main() {
  for (int round = 0; round < 60; round++) {
    CountingPool pool(1 + std::rand() % 25);
    for (int step = 0; step < 60; step++) std::rand() % 3 != 0 ? pool.borrow() : pool.give();
  }
  std::puts("done");
}

// CHECK-LABEL: type Pool
// CHECK-DAG:     this->free_ == this->capacity_ - this->used_
// CHECK-DAG:     this->used_ <= this->capacity_
// CHECK-DAG:     this->used_ >= 0
// CHECK-LABEL: bool Pool::take()
// CHECK:         when this->used_ < this->capacity_
// CHECK-NEXT:      return == true
// CHECK-NEXT:      this->used_ == old(this->used_) + 1
// CHECK-NEXT:      this->free_ == old(this->free_) - 1
// CHECK-LABEL: type CountingPool
// CHECK-NOT:     capacity_
// CHECK:         this->granted_ <= this->asked_
// CHECK-LABEL: CountingPool::CountingPool(
// CHECK-NOT:     this->used_ == 0
// CHECK:         this->granted_ == 0
// RUN: tacit why %profile Pool::give 'requires this->used_ <= this->capacity_' | FileCheck %s --check-prefix=WHY
// WHY: implied
