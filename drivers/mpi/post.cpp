#include "drivers/mpi/post.hpp"

#include <list>
#include <set>
#include <stdexcept>

#ifdef CROUPIER_MPI
#include <mpi.h>
#endif

namespace croupier {

#ifdef CROUPIER_MPI

// MPI's default error handler aborts the job, so its calls return only on success.

// Even receiving must not wait: a long letter moves only while its sender, too, is calling MPI.
struct Post::Boxes {
  struct Transfer {
    int rank;
    std::string text;
    MPI_Request request = MPI_REQUEST_NULL;

    bool is_done() {
      int done = 0;
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      return done != 0;
    }
  };

  /// Starts to receive a letter, if one has come.
  bool accept() {
    int has_come = 0;
    MPI_Status status;
    // Open MPI looks first and makes progress after, so one probe would miss a letter for a period.
    for (int probe = 0; probe < 2 && has_come == 0; ++probe) {
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    }
    if (has_come == 0) return false;
    int size = 0;
    MPI_Get_count(&status, MPI_CHAR, &size);
    in.push_back({status.MPI_SOURCE, std::string(static_cast<std::size_t>(size), '\0')});
    Transfer& letter = in.back();
    MPI_Irecv(letter.text.data(), size, MPI_CHAR, letter.rank, 0, MPI_COMM_WORLD, &letter.request);
    return true;
  }

  std::list<Transfer> out;
  std::list<Transfer> in;
};

bool Post::is_built_in() { return true; }

Post::Post() : boxes_(std::make_unique<Boxes>()) {
  int provided = 0;
  int rank = 0;
  int ranks = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  rank_ = static_cast<unsigned>(rank);
  ranks_ = static_cast<unsigned>(ranks);
}

Post::~Post() {
  for (auto& letter : boxes_->out) MPI_Wait(&letter.request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}

void Post::send(unsigned to, const Json& body) {
  boxes_->out.push_back({static_cast<int>(to), json_text(body)});
  Boxes::Transfer& letter = boxes_->out.back();
  MPI_Isend(letter.text.data(), static_cast<int>(letter.text.size()), MPI_CHAR, letter.rank, 0,
            MPI_COMM_WORLD, &letter.request);
}

std::optional<Letter> Post::receive() {
  boxes_->out.remove_if([](Boxes::Transfer& letter) { return letter.is_done(); });
  while (boxes_->accept()) {
  }
  std::set<int> still_sending;
  for (auto letter = boxes_->in.begin(); letter != boxes_->in.end(); ++letter) {
    if (still_sending.contains(letter->rank) || !letter->is_done()) {
      still_sending.insert(letter->rank);
      continue;
    }
    Letter whole{static_cast<unsigned>(letter->rank), Json::parse(letter->text)};
    boxes_->in.erase(letter);
    return whole;
  }
  return std::nullopt;
}

#else  // One rank, with nobody to write to. Launch::refuse_copies keeps it at that.

struct Post::Boxes {};

bool Post::is_built_in() { return false; }
Post::Post() = default;
Post::~Post() = default;

void Post::send(unsigned /*to*/, const Json& /*body*/) {
  throw std::logic_error("there are no other ranks without MPI");
}

std::optional<Letter> Post::receive() { return std::nullopt; }

#endif

}  // namespace croupier
