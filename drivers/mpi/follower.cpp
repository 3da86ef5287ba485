#include "drivers/mpi/follower.hpp"

#include <fmt/format.h>

#include <deque>
#include <thread>

#include "engine/core/stopwatch.hpp"
#include "engine/rules/setup.hpp"
#include "engine/store/harvest_codec.hpp"
#include "engine/store/simulation_codec.hpp"

namespace croupier {
namespace {

// The work that a follower asks for at a time, by its own speed. It asks again at half of that.
constexpr double kSecondsInLease = 0.5;

/// Leaves the game's call, once the search that this rank was wanted for is over.
struct SearchOver {};

class Follower final : private Search {
 public:
  Follower(Post& post, const Means& means)
      : Search(means.workforce.crew().stop(), means.memory),
        post_(post),
        means_(means),
        crew_(means.workforce.crew()) {}

  void follow() {
    while (!is_dismissed_) {
      read_post();
      if (next_order_.is_null() || stop().requested()) {
        std::this_thread::sleep_for(kPostPeriod / 2);
        continue;
      }
      order_ = std::exchange(next_order_, nullptr);
      is_over_ = false;
      carry_out_order();
    }
    post_.send(0, {{"end", true}});
  }

 private:
  void report(Json body) {
    body["order"] = order_["order"];
    post_.send(0, body);
  }

  void read_post() {
    while (auto letter = post_.receive()) {
      Json& body = letter->body;
      is_dismissed_ = is_dismissed_ || body.contains("end");
      if (body.contains("halt") || is_dismissed_) {
        has_halted_ = true;
        crew_.stop().request();
      } else if (body.contains("game")) {
        next_order_ = std::move(body);
      } else if (body.contains("over")) {
        is_over_ = true;
        next_order_ = nullptr;  // if there is one, it ended before this rank came to it
      } else {
        grants_.push_back(std::move(body));
      }
    }
    if (stop().requested() && !std::exchange(has_halted_, true)) post_.send(0, {{"halt", true}});
  }

  void carry_out_order() {
    try {
      Run run{order_["game"], order_["family"], order_["rules"], {}};
      run.optimize.solve = order_["solve"];
      const Setup setup = restore_setup(means_.catalogue, run.game, run.family, run.rules);
      agendas_met_ = 0;
      if (order_["play"].is_null() || !order_["agendas"].empty()) {
        const auto command = parse_command(order_["command"].get<std::string>());
        solve_and_prepare(command.value(), *setup.game, run, *this);
      } else {
        setup.game->prepare(*this);
      }
      if (!order_["play"].is_null()) play(*setup.game, order_["play"]);
    } catch (const SearchOver&) {  // NOLINT(bugprone-empty-catch)
    } catch (const Stopped&) {     // NOLINT(bugprone-empty-catch)
    } catch (const Error& error) {
      post_.send(0, {{"error", error.what()}, {"status", error.status()}});
    } catch (const std::exception& error) {
      post_.send(0, {{"error", fmt::format("rank {} failed: {}", post_.rank(), error.what())},
                     {"status", ExitStatus::kFailed}});
    }
    report({{"left", true}});
  }

  void work_through(Agenda& agenda, const PartSolver& solve) override {
    if (agendas_met_ < order_["agendas"].size()) {
      return agenda.restore(order_["agendas"][agendas_met_++]);
    }
    report({{"want", 1}});
    while (!is_over_ && !stop().requested()) {
      read_post();
      if (grants_.empty()) {
        std::this_thread::sleep_for(kPostPeriod / 4);
        continue;
      }
      const Json part = std::exchange(grants_, {}).front().at("part");
      const auto answer =
          Workforce::solve_part(crew_, solve, part, [this] { read_post(); }, kPostPeriod);
      if (answer) report({{"part", part}, {"answer", *answer}, {"want", 1}});
    }
    throw SearchOver();
  }

  void play(const Game& game, const Json& terms) {
    const auto [plan, batching] = decode_plan(terms);
    const Objective objective{terms.at("objective").at(0), terms.at("objective").at(1)};
    const Task task{game, plan, decode_stream(terms), means_.isa, objective, batching};
    const unsigned threads = terms.value("threads", crew_.threads());
    WorkQueue queue(plan.trials_per_chunk());
    Shift shift(task, queue, threads, stop());
    Lease lease{2 * std::uint64_t{threads}};
    const Action tick = [&] {
      try {
        keep_supplied(task, queue, shift, lease);
      } catch (...) {
        queue.abandon();  // or the threads would wait on it for ever
        throw;
      }
    };
    tick();
    crew_.attend([&] { shift.work(); }, tick, kPostPeriod);
    report(harvest_letter(shift.collect(), game));
  }

  struct Lease {
    std::uint64_t chunks;
    bool is_asked_for = false;
    Stopwatch since_harvest{};
  };

  void keep_supplied(const Task& task, WorkQueue& queue, Shift& shift, Lease& lease) {
    read_post();
    for (const Json& grant : std::exchange(grants_, {})) {
      queue.add(decode_stride(grant.at("stride")));
      lease.is_asked_for = false;
    }
    if (stop().requested()) return queue.abandon();
    if (is_over_) return queue.close();
    const std::uint64_t chunk = task.plan.trials_per_chunk();
    if (lease.is_asked_for || queue.trials_left() / chunk > lease.chunks / 2) return;

    const Harvest harvest = shift.collect();
    if (const std::uint64_t played = harvest.done.size() / chunk; played != 0) {
      const double rate = static_cast<double>(played) / lease.since_harvest.lap();
      lease.chunks = std::max<std::uint64_t>(static_cast<std::uint64_t>(rate * kSecondsInLease), 1);
    }
    Json letter = harvest_letter(harvest, task.game);
    letter["want"] = lease.chunks;
    report(std::move(letter));
    lease.is_asked_for = true;
  }

  static Json harvest_letter(const Harvest& harvest, const Game& game) {
    Json letter;
    encode_harvest(harvest, game.quantities(), letter["harvest"]);
    return letter;
  }

  Post& post_;
  const Means& means_;
  Crew& crew_;
  Json order_;
  Json next_order_;
  std::deque<Json> grants_;
  std::size_t agendas_met_ = 0;
  bool is_over_ = false;
  bool has_halted_ = false;
  bool is_dismissed_ = false;
};

}  // namespace

void follow(Post& post, const Means& means) {
  means.workforce.crew().lead([&] { Follower(post, means).follow(); });
}

}  // namespace croupier
