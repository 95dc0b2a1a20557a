#include "model/event_sites.h"

#include "base/bytes.h"
#include "base/error.h"

#include <unordered_map>

namespace tacit::model {

// A text is written once, after the next unused number, and then goes by that number.
std::string encode(const std::vector<EventSite>& sites) {
  ByteWriter out;
  std::unordered_map<std::string_view, std::size_t> known;
  const auto put = [&](std::string_view text) {
    const auto [place, isNew] = known.try_emplace(text, known.size());
    out.number(place->second);
    if (isNew) out.text(text);
  };
  out.number(sites.size());
  for (const EventSite& site : sites) {
    out.number(static_cast<std::uint64_t>(site.role));
    out.number(site.traits);
    put(site.name);
    put(site.symbol);
    out.number(site.handles.size());
    for (const std::string& handle : site.handles) put(handle);
    put(site.file);
    out.number(site.line);
    out.number(site.stretch);
  }
  return out.bytes();
}

std::vector<EventSite> decodeEventSites(std::string_view bytes) {
  ByteReader in(bytes);
  std::vector<std::string_view> known;
  const auto take = [&] {
    const std::size_t index = in.number(known.size());
    if (index == known.size()) known.push_back(in.text());
    return std::string(known[index]);
  };
  std::vector<EventSite> sites(in.count());
  for (EventSite& site : sites) {
    site.role =
        static_cast<EventSite::Role>(in.number(static_cast<unsigned>(EventSite::Role::Library)));
    site.traits = static_cast<std::uint8_t>(in.number(UINT8_MAX));
    site.name = take();
    site.symbol = take();
    for (std::size_t left = in.number(2); left > 0; --left) site.handles.push_back(take());
    site.file = take();
    site.line = static_cast<std::uint32_t>(in.number(UINT32_MAX));
    site.stretch = static_cast<std::uint32_t>(in.number(UINT32_MAX));
  }
  if (sites.empty() || sites.front().role != EventSite::Role::Entry || !in.atEnd())
    throw Error("a table of events is malformed");
  return sites;
}

} // namespace tacit::model
