// Declared by hand, which is much quicker to compile than the headers.
extern "C" {
int printf(const char*, ...);
int jump();
int interpret(int rounds);
}

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};

struct Square : Shape {
  explicit Square(int length) : side(length) {}
  int area() const override {
    int total = 0;
    for (int row = 0; row < side; ++row) total += side;
    return total;
  }
  int side;
};

struct TooLarge {
  int side;
};

static int measure(int side) {
  if (side > 3) throw TooLarge{side};
  Shape* shape = new Square(side);
  int (Shape::*const method)() const = &Shape::area;
  const int area = (shape->*method)();
  delete shape;
  return area;
}

int main() {
  int total = 0;
  int refused = 0;
  for (int side = 1; side <= 6; ++side) try {
      total += measure(side);
    } catch (const TooLarge&) {
      ++refused;
    }
  printf("%d %d %d %d\n", total, refused, jump(), interpret(10));
}
