#pragma once

#include <cstdint>
#include <vector>

#include "engine/exact/model.hpp"

namespace croupier {

/// The states of a graph, in sets that can all reach one another.
class Components {
 public:
  struct Component {
    std::vector<std::uint32_t> states;  ///< in rising order
    bool cyclic = false;                ///< the game can come back to a state of it
    bool closed = true;                 ///< the game neither leaves it nor ends in it
  };

  /// `graph` has no choices.
  explicit Components(const Graph& graph);

  /// Each comes after all that it leads to.
  [[nodiscard]] const std::vector<Component>& list() const { return list_; }

  [[nodiscard]] bool stays_within(std::uint32_t from, const Edge& edge) const {
    return edge.kind == Edge::Kind::kState && component_of_[from] == component_of_[edge.to];
  }

  /// The index of a state in its component.
  [[nodiscard]] std::size_t place(std::uint32_t state) const { return place_[state]; }

  [[nodiscard]] bool any(bool Component::* flag) const;

 private:
  void search(const Graph& graph);
  void add(const Graph& graph, std::vector<std::uint32_t> states);

  std::vector<Component> list_;
  std::vector<std::uint32_t> component_of_;
  std::vector<std::uint32_t> place_;
};

}  // namespace croupier
