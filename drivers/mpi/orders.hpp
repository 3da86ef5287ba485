#pragma once

#include "drivers/mpi/post.hpp"
#include "engine/job/workforce.hpp"

// Rank 0 runs the job as a single process would, and alone holds the result. The other ranks
// follow: told of an order, each asks for work whenever it is running short, so a slow one just
// gets less.
//
//   leader to follower                          follower to leader
//   {order, game, [play]}   join this order     {order, harvest, [want: chunks]}
//   {order, stride | part}  here is work        {order, [answer], want}
//   {order, over}           there is no more
//   {halt}                  stop at once        {halt}         I was signalled
//   {end}                   the job is over     {error, status}, {end}
//
// A letter about an earlier order is dropped.

namespace croupier {

/// The leader's side of the letters.
class Orders {
 public:
  Orders(Post& post, StopFlag& stop) : post_(post), stop_(stop) {}
  Orders(const Orders&) = delete;
  Orders& operator=(const Orders&) = delete;

  /// Dismisses the followers, and waits until they have heard.
  ~Orders();

  /// Calls the first `ranks` ranks to a search, or to trials on the terms of `play`.
  void open(unsigned ranks, const Errand& errand, Json play);
  void grant(unsigned rank, const char* kind, const Json& work);
  void close();

  /// The next letter about this order. Spreads a stop from any rank to all, and throws the error
  /// of a follower that failed.
  std::optional<Letter> next_letter();

 private:
  void tell_followers(unsigned ranks, const Json& body);

  Post& post_;
  StopFlag& stop_;
  std::uint64_t order_ = 0;
  unsigned ranks_called_ = 1;
  bool has_halted_ = false;
};

}  // namespace croupier
