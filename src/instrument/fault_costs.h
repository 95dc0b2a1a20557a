// Estimates what a block costs once it is optimised, and what `steady` lines add to that.
#pragma once

#include "instrument/steady_globals.h"
#include "instrument/variables.h"
#include "model/site_map.h"

namespace tacit::instrument {

/// Fills in the work of `site`, and adds to the `steadyNames` of its function.
void weighBlock(BasicBlock& block, const Variables& variables, const SteadyGlobals& globals,
                model::SiteMap::Function& function, model::SiteMap::Site& site);

} // namespace tacit::instrument
