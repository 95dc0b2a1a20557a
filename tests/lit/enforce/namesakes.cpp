// Enumerators of one name keep their own values, and a constructor has no earlier fields.
// RUN: rm -rf %t && mkdir %t && cd %t && tacit-c++ %s -o styles
// RUN: tacit learn -- ./styles && tacit save && FileCheck %s < tacit.spec
// RUN: tacit check --strict -- ./styles
// RUN: tacit-c++ -O1 --tacit-enforce=tacit.spec %s -o enforced && ./enforced
// CHECK-NOT: old(this->depth_) + 1
// CHECK: when asked == Flow: return ==
// CHECK: when wanted == Auto: return == Quoted

namespace asking {
enum Style { Auto, Block, Quoted, Flow };
}
namespace giving {
enum Style { Flow = 1, Block = 5, Quoted = 7 };
}

struct Guard {
  explicit Guard(int& depth) : depth_(depth) { ++depth_; }
  ~Guard() { --depth_; }
  int& depth_;
};

giving::Style given(asking::Style asked) {
  if (asked == asking::Flow) return giving::Flow;
  return giving::Block;
}

giving::Style quoted(asking::Style wanted) {
  if (wanted == asking::Auto) return giving::Quoted;
  return giving::Block;
}

int main() {
  for (int i = 0; i < 100; i++) {
    int depth = i;
    const Guard guard(depth);
    given(static_cast<asking::Style>(i % 4));
    quoted(static_cast<asking::Style>(i % 4));
  }
}
