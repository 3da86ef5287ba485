#pragma once

#include "engine/game/solution.hpp"
#include "engine/store/document.hpp"
#include "engine/tally/tally.hpp"

// Exact answers, strategies and tables as parts of a document.

namespace croupier {

/// A group for each table, with a dataset for each column.
Json encode_tables(const std::vector<Table>& tables);
std::vector<Table> decode_tables(const Json& parent, const char* key);

Json encode_solution(const Solution& solution);
Solution decode_solution(const Json& group, const std::vector<Quantity>& quantities);

}  // namespace croupier
