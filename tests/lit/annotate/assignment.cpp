// gcc wants to see `return *this` in an assignment, which the checks at its exit hide.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s cell.cpp
// RUN: tacit-c++ cell.cpp -o cell && tacit learn -- ./cell && tacit annotate --write cell.cpp
// RUN: grep -q 'decltype[(]tacit_return' cell.cpp
// RUN: g++ -Wall -Wextra -Weffc++ -Werror cell.cpp -o checked && ./checked

struct Cell {
  int value = 0;
  Cell& operator=(int next) {
    value = next;
    return *this;
  }
};

int main() {
  Cell cell;
  for (int i = 0; i < 50; i++) cell = i;
}
