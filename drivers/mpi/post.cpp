#include "drivers/mpi/post.hpp"

#include <list>
#include <stdexcept>

#ifdef CROUPIER_MPI
#include <mpi.h>
#endif

namespace croupier {

#ifdef CROUPIER_MPI

// MPI's default error handler aborts the job, so its calls return only on success.

struct Post::Outbox {
  struct Sending {
    std::string text;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  std::list<Sending> sendings;
};

bool Post::is_built_in() { return true; }

Post::Post() : outbox_(std::make_unique<Outbox>()) {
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
  for (auto& sending : outbox_->sendings) MPI_Wait(&sending.request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}

void Post::send(unsigned to, const Json& body) {
  auto& sending = outbox_->sendings.emplace_back();
  sending.text = body.dump(-1, ' ', false, Json::error_handler_t::replace);
  MPI_Isend(sending.text.data(), static_cast<int>(sending.text.size()), MPI_CHAR,
            static_cast<int>(to), 0, MPI_COMM_WORLD, &sending.request);
}

std::optional<Letter> Post::receive() {
  outbox_->sendings.remove_if([](Outbox::Sending& sending) {
    int is_sent = 0;
    MPI_Test(&sending.request, &is_sent, MPI_STATUS_IGNORE);
    return is_sent != 0;
  });
  int has_come = 0;
  MPI_Status status;
  // Open MPI looks first and makes progress after, so one probe would miss a letter for a period.
  for (int probe = 0; probe < 2 && has_come == 0; ++probe) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
  }
  if (has_come == 0) return std::nullopt;
  int size = 0;
  MPI_Get_count(&status, MPI_CHAR, &size);
  std::string text(static_cast<std::size_t>(size), '\0');
  MPI_Recv(text.data(), size, MPI_CHAR, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return Letter{static_cast<unsigned>(status.MPI_SOURCE), Json::parse(text)};
}

#else  // One rank, with nobody to write to. Launch::refuse_copies keeps it at that.

struct Post::Outbox {};

bool Post::is_built_in() { return false; }
Post::Post() = default;
Post::~Post() = default;

void Post::send(unsigned /*to*/, const Json& /*body*/) {
  throw std::logic_error("there are no other ranks without MPI");
}

std::optional<Letter> Post::receive() { return std::nullopt; }

#endif

}  // namespace croupier
