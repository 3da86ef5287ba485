#pragma once

#include <set>

#include "drivers/mpi/post.hpp"
#include "engine/job/workforce.hpp"

// Rank 0 runs the job as a single process would, and alone holds the result. The other ranks
// follow: told of an order, each asks for work whenever it is running short, so a slow one just
// gets less.
//
//   leader to follower                          follower to leader
//   {order, game…, [play]}  join this order     {order, [harvest], [want: chunks]}
//   {order, stride | part}  here is work        {order, [part, answer], [want]}
//   {order, over}           there is no more    {order, left}  I hold none of its work
//   {halt}                  stop at once        {halt}         I was signalled
//   {end}                   the job is over     {error, status}, {end}
//
// A letter about an earlier order is dropped.

namespace croupier {

class Leader final : public Workforce {
 public:
  Leader(Crew& crew, Post& post) : Workforce(crew, post.ranks()), post_(post) {}

  /// Dismisses the followers.
  ~Leader() override;

  void play(const Errand& errand, const Task& task, const TrialSet& trials, Harvest& harvest,
            const Action& tick) override;
  void search(const Errand& errand, Agenda& agenda, const Search::PartSolver& solve,
              const Action& tick) override;

 private:
  void begin_order(const Errand& errand, Json play);

  /// Waits until no follower holds work of this order, or for a moment after a stop.
  void end_order(const Action& serve, const Action& tick);

  void grant(unsigned rank, const char* kind, const Json& work);
  void tell_followers(unsigned ranks, const Json& body);

  /// The next letter about this order. Throws the error of a follower that failed.
  std::optional<Letter> next_letter();

  Post& post_;
  std::uint64_t order_ = 0;
  std::set<unsigned> holding_work_;
  bool has_halted_ = false;
};

}  // namespace croupier
