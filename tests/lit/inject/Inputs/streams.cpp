#include <iostream>
#include <memory>
#include <sstream>
#include <vector>

struct Entry {
  int count = 0;
  std::string name;
};

int main(int, char** argv) {
  const auto entry = std::make_unique<Entry>();
  std::vector<int> numbers = {5};
  std::istringstream in("12 a_word_that_is_too_long_for_the_string_itself 34 zebra");
  std::string letters;
  while (in >> entry->count >> entry->name) {
    letters += entry->name[0];
    numbers.push_back(entry->count);
  }
  if (argv[1][0] == 'f') __asm__ volatile("xorb $4, (%0)" : : "r"((long)numbers.data()) : "memory");
  std::cout << letters[0] << ' ' << letters[1] << ' ' << numbers[1] << ' ' << numbers[2] << ' '
            << numbers[0] << '\n';
}
