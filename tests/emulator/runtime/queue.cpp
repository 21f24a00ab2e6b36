#include "tests/emulator/runtime/queue.hpp"

namespace ecc2k::emulator {

Queue::Ticket Queue::push(Work work) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(work));
  return done_ + waiting_.size();
}

void Queue::run(Ticket ticket, std::uint64_t most) {
  const std::scoped_lock lock(mutex_);
  for (; done_ < ticket && !waiting_.empty() && most > 0; --most) {
    const std::size_t gone = waiting_.front().run() == cudaSuccess ? 1 : waiting_.size();
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(gone));
    done_ += gone;
  }
}

bool Queue::has_done(Ticket ticket) {
  const std::scoped_lock lock(mutex_);
  return done_ >= ticket || waiting_.empty();
}

std::vector<std::string> Queue::kernels() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  for (const Work& work : waiting_) {
    if (!work.kernel.empty()) names.push_back(work.kernel);
  }
  return names;
}

}  // namespace ecc2k::emulator
