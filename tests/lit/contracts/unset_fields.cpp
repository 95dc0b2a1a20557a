// What lay in a field before it was first written is no invariant, however steady it was.
// RUN: %contracts -O1 | FileCheck %s
#include <cstring>
#include <new>
#include <string>

class Lexer {
public:
  explicit Lexer(int start) : position_(start) { next(); }
  void next() { token_ = 1 + (++position_ % 40); }
  void mark() { marked_ = 1 + position_; }

private:
  int position_;
  int token_;
  int marked_;
};

class Timer {
public:
  Timer() { rewind(); }
  void tick() { ticks_ += 2; }
  void lap() { lap_ = 1 + ticks_, best_.lap = lap_ + 2; }

private:
  void rewind() { ticks_ = 0; }

  std::string name_ = "timer";
  int ticks_;
  int lap_;
  struct {
    int lap;
  } best_;
};

int main() {
  alignas(Timer) char memory[sizeof(Timer)];
  for (int round = 0; round < 60; round++) {
    std::memset(memory, 1, sizeof memory);
    auto* lexer = new (memory) Lexer(round);
    for (int step = 0; step < 9; step++) lexer->next(), lexer->mark();
    std::memset(memory, 1, sizeof memory);
    auto* timer = new (memory) Timer;
    for (int step = 0; step < round; step++) timer->lap(), timer->tick();
  }
}

// CHECK-LABEL: type Lexer
// CHECK-NEXT:    invariant this->position_ >= 0{{$}}
// CHECK-EMPTY:
// CHECK-NOT:   16843009
// CHECK-LABEL: type Timer
// CHECK-NOT:     lap
// CHECK:         this->ticks_ >= 0
// CHECK-NEXT:    invariant this->ticks_ % 2 == 0{{$}}
// CHECK-NOT:     {{lap|16843009}}
// CHECK-LABEL: void Timer::tick()
