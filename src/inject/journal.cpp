#include "inject/journal.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"

#include <fcntl.h>

namespace tacit::inject {
namespace {

std::string recordOf(const Fault& fault) {
  ByteWriter out;
  for (const std::uint64_t value : std::initializer_list<std::uint64_t>{
           fault.number, fault.run, fault.site, fault.execution, fault.owner ? *fault.owner + 1 : 0,
           fault.bit, fault.inRegister ? 1U : 0U, static_cast<std::uint64_t>(fault.outcome)})
    out.number(value);
  out.text(fault.victim);
  out.text(fault.ending);
  for (const Detection& detection : fault.detections) {
    out.number(detection.detector);
    out.number(detection.latency);
  }
  ByteWriter record;
  record.text(out.bytes());
  record.number(stableHash(out.bytes()));
  return record.bytes();
}

Fault readRecord(ByteReader& records) {
  const std::string_view bytes = records.text();
  if (records.number() != stableHash(bytes)) throw Error("a fault's record is damaged");
  ByteReader in(bytes);
  Fault fault{.number = in.number()};
  fault.run = in.number(UINT32_MAX);
  fault.site = in.number(UINT32_MAX);
  fault.execution = in.number();
  if (const std::uint32_t owner = in.number(UINT32_MAX); owner != 0) fault.owner = owner - 1;
  fault.bit = in.number(UINT32_MAX);
  fault.inRegister = in.number(1) != 0;
  fault.outcome = static_cast<Outcome>(in.number(kOutcomeNames.size() - 1));
  fault.victim = in.text();
  fault.ending = in.text();
  while (!in.atEnd())
    fault.detections.push_back({static_cast<std::uint32_t>(in.number(UINT32_MAX)), in.number()});
  return fault;
}

} // namespace

Journal::Journal(std::string path, bool fresh)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (file_.get() < 0) throwFileError("write", path_, errno);
  const std::size_t sound = fresh ? 0 : load(readFile(path_));
  if (ftruncate(file_.get(), static_cast<off_t>(sound)) != 0) throwFileError("write", path_, errno);
}

/// Gives the length of the part that is sound.
std::size_t Journal::load(std::string_view bytes) {
  std::size_t sound = 0;
  try {
    for (ByteReader records(bytes); !records.atEnd();) {
      Fault fault = readRecord(records);
      sound += recordOf(fault).size();
      faults_.emplace(fault.number, std::move(fault));
    }
  } catch (const Error&) {
    return sound;
  }
  return bytes.size();
}

void Journal::add(Fault fault) {
  const std::string record = recordOf(fault);
  const std::scoped_lock lock(mutex_);
  const ssize_t written = write(file_.get(), record.data(), record.size());
  if (written != static_cast<ssize_t>(record.size()))
    throwFileError("write", path_, written < 0 ? errno : ENOSPC);
  faults_.emplace(fault.number, std::move(fault));
}

void Journal::discard() { unlink(path_.c_str()); }

} // namespace tacit::inject
