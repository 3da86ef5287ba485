#pragma once

#include <map>
#include <vector>

#include "engine/core/json.hpp"
#include "kernels/mastermind/codes.hpp"

namespace croupier {
struct Field;
}

namespace croupier::mastermind {

/// A strategy as people read and write it: a guess, and for each score the node that comes next.
struct Tree {
  struct Node {
    Pegs guess{};
    std::map<Score, std::uint32_t> next{};
  };

  std::vector<Node> nodes;  ///< the opening first
};

Tree grow_tree(const Codes& codes, const Preorder& guesses);

/// {"guess": [0,0,1,1], "next": {"1,0": {...}}}
Json tree_json(const Shape& shape, const Tree& tree);
Json code_json(const Shape& shape, const Pegs& pegs);

/// Checks the form of a tree, not whether it finds every secret.
Tree read_tree(const Shape& shape, const Field& field);

}  // namespace croupier::mastermind
