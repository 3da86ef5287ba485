#include "drivers/mpi/leader.hpp"

#include <deque>
#include <thread>

#include "engine/core/stopwatch.hpp"
#include "engine/store/harvest_codec.hpp"
#include "engine/store/simulation_codec.hpp"

namespace croupier {
namespace {

// After a stop, the wait for last harvests: mpirun may kill within a second, and the file is first.
constexpr double kGraceSeconds = 0.2;

}  // namespace

Leader::~Leader() {
  try {
    tell_followers(post_.ranks(), {{"end", true}});
    for (unsigned left = post_.ranks() - 1; left > 0;) {
      const auto letter = post_.receive();
      if (!letter) std::this_thread::sleep_for(kPostPeriod);
      if (letter && letter->body.contains("end")) --left;
    }
  } catch (const std::exception&) {
    std::abort();  // which has the launcher end the other ranks
  }
}

void Leader::tell_followers(unsigned ranks, const Json& body) {
  for (unsigned rank = 1; rank < ranks; ++rank) post_.send(rank, body);
}

void Leader::begin_order(const Errand& errand, Json play) {
  const Run& run = errand.run;
  const auto finished = run.agendas.begin() + static_cast<std::ptrdiff_t>(errand.finished_agendas);
  tell_followers(size().ranks, {{"order", ++order_},
                                {"command", command_name(errand.command)},
                                {"game", run.game},
                                {"family", run.family},
                                {"rules", run.rules},
                                {"solve", run.optimize.solve},
                                {"agendas", Json::array_t(run.agendas.begin(), finished)},
                                {"play", std::move(play)}});
  holding_work_.clear();
}

void Leader::end_order(const Action& serve, const Action& tick) {
  tell_followers(size().ranks, {{"order", order_}, {"over", true}});
  for (Stopwatch since_stop; !holding_work_.empty() && since_stop.seconds() < kGraceSeconds;) {
    std::this_thread::sleep_for(kPostPeriod / 4);
    serve();
    tick();
    if (!crew().stop().requested()) since_stop.lap();
  }
}

void Leader::grant(unsigned rank, const char* kind, const Json& work) {
  post_.send(rank, {{"order", order_}, {kind, work}});
  holding_work_.insert(rank);
}

std::optional<Letter> Leader::next_letter() {
  if (crew().stop().requested() && !std::exchange(has_halted_, true)) {
    tell_followers(post_.ranks(), {{"halt", true}});
  }
  while (auto letter = post_.receive()) {
    const Json& body = letter->body;
    if (body.contains("error")) throw Error(body["status"], body["error"]);
    if (body.contains("halt")) crew().stop().request();
    if (member(body, "order") != order_) continue;
    if (body.contains("left")) holding_work_.erase(letter->from);
    return letter;
  }
  return std::nullopt;
}

void Leader::play(const Errand& errand, const Task& task, const TrialSet& trials, Harvest& harvest,
                  const Action& tick) {
  Json play = encode_plan(task.plan, task.batching);
  play.update(encode_stream(task.stream));
  play["objective"] = {task.objective.quantity, task.objective.entry};
  if (errand.command == Command::kScale) play["threads"] = size().threads;
  begin_order(errand, std::move(play));

  WorkQueue queue(trials);
  Shift shift(task, queue, size().threads, crew().stop());
  const Action serve = [&] {
    harvest += shift.collect();
    while (const auto letter = next_letter()) {
      const Json& body = letter->body;
      if (body.contains("harvest")) {
        harvest += decode_harvest(body["harvest"], errand.run.quantities, task.plan);
      }
      if (!body.contains("want") || crew().stop().requested()) continue;
      if (const auto stride = queue.take(body["want"], size().ranks)) {
        grant(letter->from, "stride", encode_stride(*stride));
      }
    }
  };
  crew().attend([&] { shift.work(); }, [&] { serve(), tick(); }, kPostPeriod);
  end_order(serve, tick);
}

void Leader::search(const Errand& errand, Agenda& agenda, const Search::PartSolver& solve,
                    const Action& tick) {
  begin_order(errand, nullptr);
  std::deque<unsigned> idle;
  const Action listen = [&] {
    while (const auto letter = next_letter()) {
      const Json& body = letter->body;
      if (body.contains("answer")) agenda.absorb(body["part"], body["answer"]);
      if (body.contains("want")) idle.push_back(letter->from);
      holding_work_.erase(letter->from);
    }
  };
  const Action serve = [&] {
    listen();
    for (; !idle.empty() && !crew().stop().requested(); idle.pop_front()) {
      const std::optional<Json> part = agenda.next_part();
      if (!part) break;
      grant(idle.front(), "part", *part);
    }
    tick();
  };
  while (!crew().stop().requested()) {
    if (const std::optional<Json> part = agenda.next_part()) {
      const auto answer = solve_part(crew(), solve, *part, serve, kPostPeriod);
      if (answer) agenda.absorb(*part, *answer);
    } else if (holding_work_.empty()) {
      break;
    } else {
      std::this_thread::sleep_for(kPostPeriod / 4);
      serve();
    }
  }
  end_order(listen, tick);
}

}  // namespace croupier
