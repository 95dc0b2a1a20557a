#include "base/choices.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>

namespace tacit {

std::vector<std::string> chosenAmong(std::string_view option, std::string_view list,
                                     const std::vector<std::string>& choices) {
  std::vector<std::string> words;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string& word = words.emplace_back(trimmed(list.substr(start, end - start)));
    if (std::ranges::find(choices, word) == choices.end())
      throw Error(std::string(option) + " cannot be '" + harmless(word) + "'" +
                  suggestion(word, choices, "; choose among " + joined(choices, ", ")));
    start = end + 1;
  }
  return words;
}

} // namespace tacit
