// The manual page, and the same as Markdown for docs/commands.md.
#include "base/text.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/run_options.h"
#include "driver/own_flags.h"

#include <algorithm>
#include <map>

namespace tacit::cli {
namespace {

using Terms = std::vector<std::pair<std::string, std::string>>;

struct ManualSection {
  std::string title;
  std::string text;
  std::string usage;
  Terms terms;
  std::string examples;
};

Terms compilerFlags() {
  Terms flags;
  for (const driver::OwnFlag& flag : driver::kOwnFlags)
    flags.emplace_back(std::string(flag.name) + (flag.value.empty() ? "" : "=") +
                           std::string(flag.value),
                       flag.help);
  return flags;
}

Terms termsOf(const Options& options) {
  Terms terms;
  for (const Option& option : options) terms.emplace_back(headingOf(option), descriptionOf(option));
  return terms;
}

Terms runTerms() {
  RunOptions runs;
  return termsOf(runs.addTo({}));
}

/// The options of runs stand once, in a section of their own.
ManualSection sectionOf(const CommandEntry& entry) {
  const CommandPtr command = entry.make();
  const Options options = command->options();
  Terms terms = termsOf(options);
  if (std::ranges::count(options, "--each", &Option::names) != 0) {
    for (const auto& shared : runTerms()) std::erase(terms, shared);
    terms.emplace_back("RUNS", "The options in the section Runs");
  }
  return {"tacit " + std::string(entry.name), std::string(entry.summary) + '.',
          usageOf(entry, options), terms, std::string(entry.examples)};
}

std::vector<ManualSection> manualSections() {
  std::vector<ManualSection> sections = {
      {.title = "Description",
       .text = std::string(kPurpose) + " Results go to standard output, and Tacit's own messages "
                                       "to standard error. Every command takes these options.",
       .usage = "tacit COMMAND [OPTIONS]\ntacit --version",
       .terms = {{"--profile DIR", "The folder of learned data (default: .tacit)"},
                 {"-h, --help", "Explain the command"}},
       .examples = std::string(kFirstUse)},
      {.title = "Compilers",
       .text = "tacit-cc and tacit-c++ are clang 19 with probes added. Use them to compile and to "
               "link. They take clang's arguments, and these.",
       .terms = compilerFlags(),
       .examples = "cmake -B build -DCMAKE_C_COMPILER=tacit-cc -DCMAKE_CXX_COMPILER=tacit-c++\n"
                   "./configure CC=tacit-cc CXX=tacit-c++\n"
                   "CC=tacit-cc CXX=tacit-c++ meson setup build"},
      {.title = "Runs",
       .text = "A command that starts runs takes one of --each, --ctest and a command after two "
               "dashes. A run passes if its status is 0, unless an option says otherwise.",
       .terms = runTerms()}};
  for (const CommandEntry& entry : commands()) sections.push_back(sectionOf(entry));
  sections.push_back({.title = "Exit status",
                      .text = std::string(kExitStatus) +
                              " With one command to run, learn gives that command's status. After "
                              "an interrupt it is 128 plus the signal's number."});
  sections.push_back(
      {.title = "Environment",
       .text = "Tacit needs no variable, and obeys these.",
       .terms = {{"NO_COLOR", "If not empty, turns colour off"},
                 {"TACIT_ON_VIOLATION",
                  "With 'log', a program built with --tacit-enforce goes on after a violation"}}});
  return sections;
}

std::string withEscapes(std::string_view text, const std::map<char, std::string_view>& escapes) {
  std::string escaped;
  for (const char c : text)
    escaped += escapes.contains(c) ? escapes.at(c) : std::string_view(&c, 1);
  return escaped;
}

/// `\&` keeps a leading dot from starting a request.
std::string roffLines(std::string_view text) {
  std::string lines;
  for (const std::string_view line : splitLines(text))
    lines += "\\&" +
             withEscapes(line, {{'\\', "\\e"},
                                {'-', "\\-"},
                                {'\'', "\\(aq"},
                                {'`', "\\(ga"},
                                {'^', "\\(ha"},
                                {'~', "\\(ti"}}) +
             '\n';
  return lines;
}

std::string asManualPage(std::span<const ManualSection> sections) {
  std::string page = R"(.TH TACIT 1 "" "tacit )" + std::string(version()) +
                     "\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\ntacit, tacit\\-cc, tacit\\-c++ "
                     "\\- learn the contracts of C and C++ code from its tests\n";
  for (const ManualSection& section : sections) {
    std::string title = section.title;
    for (char& c : title) c = static_cast<char>(std::toupper(c));
    page += ".SH " + title + '\n' + roffLines(section.text);
    for (const std::string_view usage : splitLines(section.usage))
      page += ".PP\n.B\n" + roffLines(usage);
    for (const auto& [term, meaning] : section.terms)
      page += ".TP\n.B\n" + roffLines(term) + roffLines(meaning);
    if (!section.examples.empty())
      page += ".PP\nExamples:\n.RS 4\n.EX\n" + roffLines(section.examples) + ".EE\n.RE\n";
  }
  return page + ".SH SEE ALSO\n.BR clang (1),\n.BR ctest (1).\n"
                "The guides are in share/doc/tacit, beside this installation's bin.\n";
}

std::string asMarkdown(std::span<const ManualSection> sections) {
  const auto prose = [](std::string_view text) {
    return withEscapes(text, {{'|', "\\|"}, {'*', "\\*"}, {'<', "\\<"}, {'$', "\\$"}});
  };
  std::string page = "# Commands\n\n`make reference` writes this page from the program's own table "
                     "of commands, as does `man tacit`.\n";
  for (const ManualSection& section : sections) {
    page += "\n## " + section.title + "\n\n" + prose(section.text) + '\n';
    for (const std::string_view usage : splitLines(section.usage))
      page.append("Usage: `").append(usage) += "`\n";
    if (!section.terms.empty()) page += "\n| Name | Meaning |\n|---|---|\n";
    for (const auto& [term, meaning] : section.terms)
      page += "| `" + withEscapes(term, {{'|', "\\|"}}) + "` | " + prose(meaning) + " |\n";
    if (!section.examples.empty()) page += "\n```sh\n" + section.examples + "\n```\n";
  }
  return page;
}

class Manual final : public Command {
public:
  Options options() override {
    return {{"--as", &kind_, "", "The markup to write", {"man", "markdown"}},
            {"-o,--output", &output_.file, "FILE", "Write here instead of to standard output"}};
  }

  int run() override {
    output_.write(kind_ == "man" ? asManualPage(manualSections()) : asMarkdown(manualSections()));
    return kSuccess;
  }

private:
  std::string kind_ = "man";
  Output output_;
};

} // namespace

CommandPtr makeManual() { return std::make_unique<Manual>(); }

} // namespace tacit::cli
