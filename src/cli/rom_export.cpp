#include "cli/rom_export.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/chosen_spec.h"
#include "cli/output.h"
#include "cli/run_accounts.h"
#include "export/rom_stream.h"
#include "profile/profile.h"

#include <atomic>
#include <filesystem>

namespace tacit::cli {
namespace {

/// Joins the streams of the runs in the order that they were given.
class StreamObserver final : public collect::Observer {
public:
  StreamObserver(std::span<const collect::Run> runs, const exporting::Rom& rom,
                 const spec::Spec& spec, exporting::StreamOptions options)
      : runs_(runs), rom_(rom), placement_(spec), options_(options) {}

  std::unique_ptr<model::RowSink> begin(const collect::Run& run) override {
    exporting::StreamOptions own = options_;
    own.seed += &run - runs_.data();
    own.rows -= std::min<std::uint64_t>(own.rows, rows_);
    return std::make_unique<exporting::StreamWriter>(rom_, placement_, own);
  }

  void end(const collect::Run& run, const collect::RunResult& result,
           std::unique_ptr<model::RowSink> sink) override {
    log.add(run, result);
    if (sink == nullptr || result.recording.damaged) return;
    const exporting::Stream& stream = static_cast<exporting::StreamWriter&>(*sink).stream();
    rows_ += stream.rows;
    streams_[&run] = stream;
  }

  exporting::Stream joined() const {
    exporting::Stream whole;
    for (const auto& [run, stream] : streams_) whole.append(stream);
    return whole;
  }

  RunLog log;

private:
  std::span<const collect::Run> runs_;
  const exporting::Rom& rom_;
  check::Placement placement_;
  exporting::StreamOptions options_;
  std::atomic<std::uint64_t> rows_ = 0;
  std::map<const collect::Run*, exporting::Stream> streams_;
};

void sayMisfits(const exporting::Rom& rom) {
  std::map<std::string, std::size_t> counts;
  for (const exporting::RomLine& line : rom.misfits) ++counts[line.misfit];
  sayReasons(counts);
}

int writeStream(const RomOptions& options, std::span<const collect::Run> runs,
                const exporting::Rom& rom, const spec::Spec& spec,
                const std::filesystem::path& folder) {
  StreamObserver observer(runs, rom, spec, {options.rows, options.corrupt, options.seed});
  const collect::Totals totals = collect::collect(runs, options.runs.collectOptions(), observer);
  const exporting::Stream stream = observer.joined();
  const RunLog& log = observer.log;
  if (stream.rows == 0 && totals.interruptedBy == 0)
    throw Error("there is no stream: " +
                (log.recording.modules == 0
                     ? whyNothingWasRecorded(log, totals)
                     : "no function in the ROMs ran; use the build that the profile is from"));
  replaceFile(folder / "stream.hex", stream.text);
  replaceFile(folder / "verdicts.txt", stream.verdictsText());

  for (const std::string& warning : collect::warnings(log.recording)) warn(warning);
  if (!log.failures.empty())
    warn(counted(log.failures.size(), "run") + " failed, such as " + log.failures[0]);
  say("streamed " + counted(stream.rows, "row") + ", " + withCommas(stream.corrupted) +
      " of them corrupted; the software finds " + counted(stream.violations.size(), "violation"));
  if (stream.passedOver != 0)
    say("left out " + counted(stream.passedOver, "row") + " beyond --rows");
  if (stream.unfinished != 0)
    say("left out " + counted(stream.unfinished, "row") + " of calls that never ended");
  return totals.interruptedBy != 0 ? 128 + totals.interruptedBy : kSuccess;
}

} // namespace

Options RomOptions::addTo(Options options) {
  options.insert(
      options.end(),
      {{"--inputs", &inputs, "N", "For rom: the checker's input registers (default 16)"},
       {"--width", &width, "BITS", "For rom: the checker's word width (default 64)"},
       {"--rows", &rows, "N", "For rom: the most rows to stream from the runs (default 1000000)"},
       {"--corrupt", &corrupt, "SHARE", "For rom: flip a bit in this share of the streamed rows"},
       {"--seed", &seed, "S", "For rom: decides which bits --corrupt flips (default 1)"}});
  return runs.addTo(std::move(options));
}

int exportRom(const RomOptions& options, const std::string& profileFolder,
              const std::string& specPath, const std::string& folder) {
  if (folder.empty() || folder == "-") throw Error("the ROMs are several files; give -o FOLDER");
  if (!(options.corrupt <= 1)) throw Error("--corrupt is a share; give 0 to 1");
  if (options.rows == 0) throw Error("--rows 0 would stream nothing; give 1 or more");
  if (options.corrupt != 0 && !options.runs.isGiven())
    throw Error("--corrupt needs a stream; give '-- COMMAND', '--each FILE' or '--ctest DIR'");
  const std::vector<collect::Run> runs =
      options.runs.isGiven() ? options.runs.runs() : std::vector<collect::Run>();

  const spec::Spec spec = chosenSpec(specPath, profileFolder);
  const exporting::Rom rom = exporting::romOf(spec, profile::load(profileFolder).summaries,
                                              {options.inputs, options.width});
  const std::filesystem::path path = folder;
  std::error_code error;
  if (std::filesystem::create_directories(path, error); error)
    throwFileError("make the folder", folder, error.value());
  // An earlier stream is for other ROMs.
  for (const char* stale : {"stream.hex", "verdicts.txt"})
    std::filesystem::remove(path / stale, error);
  for (const auto& [name, text] : exporting::romFiles(rom)) replaceFile(path / name, text);

  say("exported " + counted(rom.invariants.size(), "invariant") + " in " +
      withCommas(rom.entries.size()) + " entries, at " + counted(rom.sites.size(), "site") +
      (rom.misfits.empty() ? ""
                           : "; left out " + withCommas(rom.misfits.size()) + " (" +
                                 (path / "left_out.tsv").string() + " names them)"));
  sayMisfits(rom);
  if (rom.invariants.empty())
    throw Error("no line of the spec fits the ROM, so the checker would check nothing");
  return runs.empty() ? kSuccess : writeStream(options, runs, rom, spec, path);
}

} // namespace tacit::cli
