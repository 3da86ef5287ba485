#include "engine/run/work_queue.hpp"

#include <algorithm>

namespace croupier {

WorkQueue::WorkQueue(const TrialSet& trials) : chunk_(trials.chunk()) {
  for (const Stride& stride : trials.strides()) add(stride);
  close();
}

void WorkQueue::add(const Stride& stride) {
  const std::lock_guard lock(mutex_);
  if (closed_) return;
  strides_.push_back(stride);
  trials_left_ += stride.size(chunk_);
  changed_.notify_all();
}

void WorkQueue::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void WorkQueue::abandon() {
  close();
  const std::lock_guard lock(mutex_);
  strides_.clear();
  trials_left_ = 0;
}

std::optional<Stride> WorkQueue::take(std::uint64_t chunks, std::uint64_t takers) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return closed_ || !strides_.empty(); });
  if (strides_.empty()) return std::nullopt;

  const std::uint64_t fair_share = trials_left_ / chunk_ / (2 * takers);
  chunks = std::max<std::uint64_t>(std::min(chunks, fair_share), 1);
  Stride& front = strides_.front();
  const Uint128 end = (front.range.first / chunk_ + Uint128{chunks} * front.shard.count) * chunk_;
  Stride piece = front;
  if (end < front.range.end) {
    piece.range.end = front.range.first = static_cast<std::uint64_t>(end);
  } else {
    strides_.pop_front();
  }
  trials_left_ -= piece.size(chunk_);
  return piece;
}

std::uint64_t WorkQueue::trials_left() const {
  const std::lock_guard lock(mutex_);
  return trials_left_;
}

}  // namespace croupier
