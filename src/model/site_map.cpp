#include "model/site_map.h"

#include "base/bytes.h"
#include "base/error.h"

namespace tacit::model {

std::string encode(const SiteMap& map) {
  ByteWriter out;
  out.number(map.functions.size());
  for (const SiteMap::Function& function : map.functions) {
    out.text(function.name);
    out.text(function.file);
    out.number(function.line);
    for (const auto* names : {&function.steadyNames, &function.impliedNames}) {
      out.number(names->size());
      for (const std::string& name : *names) out.text(name);
    }
  }
  for (const SiteMap::Site& site : map.sites) {
    for (const std::uint32_t value :
         {site.function, site.line, site.work, site.shadowWork, site.freeWork})
      out.number(value);
    out.number(site.steadyWork.size());
    for (const auto& [name, work] : site.steadyWork) {
      out.number(name);
      out.number(work);
    }
  }
  return out.bytes();
}

void appendSites(SiteMap& map, std::string_view bytes) {
  ByteReader in(bytes);
  const std::size_t firstFunction = map.functions.size();
  for (std::size_t left = in.count(); left > 0; --left) {
    SiteMap::Function& function = map.functions.emplace_back();
    function.name = in.text();
    function.file = in.text();
    function.line = in.number(UINT32_MAX);
    for (auto* names : {&function.steadyNames, &function.impliedNames}) {
      names->resize(in.count());
      for (std::string& name : *names) name = in.text();
    }
  }
  const auto indexBelow = [&](std::size_t count) {
    const std::uint64_t index = in.number();
    if (index >= count) throw Error("a list of fault sites is damaged");
    return index;
  };
  while (!in.atEnd()) {
    SiteMap::Site& site = map.sites.emplace_back();
    site.function = firstFunction + indexBelow(map.functions.size() - firstFunction);
    for (std::uint32_t* value : {&site.line, &site.work, &site.shadowWork, &site.freeWork})
      *value = in.number(UINT32_MAX);
    site.steadyWork.resize(in.count());
    for (auto& [name, work] : site.steadyWork) {
      name = indexBelow(map.functions[site.function].steadyNames.size());
      work = in.number(UINT32_MAX);
    }
  }
}

} // namespace tacit::model
