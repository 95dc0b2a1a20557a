// The standard library shows as what it means, never as its insides.
// RUN: %contracts -O0 | FileCheck %s --implicit-check-not=_M_
// RUN: %contracts -O2 | FileCheck %s --implicit-check-not=_M_
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

class Stack {
public:

// CHECK-LABEL: Stack::push(
// CHECK: len(this->items_) == old(len(this->items_)) + 1
  void push(int value) { items_.push_back(value); }

// CHECK-LABEL: Stack::pop(
// CHECK: return == old(this->items_[len(this->items_) - 1])
  int pop() {
    const int top = items_.back();
    items_.pop_back();
    return top;
  }
  bool empty() const { return items_.empty(); }

private:
  std::vector<int> items_;
};

struct Account {
  int balance() const { return balance_; }
  int balance_;
};

// CHECK-LABEL: interest(
// CHECK: return == 2 * account.balance_ + 1
int interest(const Account& account) { return 2 * account.balance() + 1; }

// CHECK-LABEL: owned(const std::unique_ptr<Account> &account)
// CHECK: when account != NULL
// CHECK-NEXT: return == account->balance_ - 4
int owned(const std::unique_ptr<Account>& account) { return account ? account->balance_ - 4 : 0; }

// CHECK-LABEL: pick(const std::vector<int> &v
// CHECK: return == v[i] + 1
int pick(const std::vector<int>& v, std::size_t i) { return v[i] + 1; }

// CHECK-LABEL: second(
// CHECK: return == 3 * a[1]
int second(const std::array<int, 3>& a) { return 3 * a[1]; }

// CHECK-LABEL: padded(const std::string &text)
// CHECK: return == len(text) + 2
std::size_t padded(const std::string& text) { return text.size() + 2; }

// CHECK-LABEL: bytes(
// CHECK: return == strlen(text) + 1
std::size_t bytes(const char* text) { return std::strlen(text) + 1; }

// CHECK-LABEL: clip(
// CHECK: when x > 10
// CHECK-NEXT: return == 10
int clip(int x) { return std::min(x, 10); }

// CHECK-LABEL: triple(
// CHECK: out == 3 * in
void triple(int in, int& out) { out = 3 * in; }

// CHECK-LABEL: loop 1 of total
// CHECK: sum == old(sum) + $x
int total(const std::vector<int>& v) {
  int sum = 0;
  for (int x : v) sum += x;
  return sum;
}

// CHECK-LABEL: main::shift(int x)
// CHECK: return == x + a
// CHECK: calls == old(calls) + 1
int main() {
  Stack stack;
  std::vector<int> numbers;
  long sum = 0;
  int calls = 0;
  for (int i = 0; i < 90; i++) {
    const int a = i * 37 % 101 - 50;
    const auto shift = [a, &calls](int x) { return ++calls, x + a; };
    const std::string text(i * 7 % 41, 'x');
    int out = 0;
    stack.push(a);
    if (i % 3 == 0 || i > 50) sum += stack.pop() + stack.empty();
    numbers.push_back(a);
    triple(a, out);
    sum += interest({a}) + owned(i % 2 ? std::make_unique<Account>(Account{a}) : nullptr);
    sum += pick(numbers, i * 5 % 11 % numbers.size()) + second({0, a, 0}) + padded(text);
    sum += bytes(text.c_str()) + clip(a) + out + shift(i * i % 67) + total(numbers);
  }
  std::printf("%ld\n", sum);
}
