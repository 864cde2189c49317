#include "system/resources.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>

#include "ordinate/execution.hpp"
#include "system/message.hpp"
#include "system/platform.hpp"

namespace ordinate {
namespace {

using detail::message;

constinit std::atomic<int> chosen_default{-1};

int threads_of_environment() {
  if (const char* text = std::getenv("OMP_NUM_THREADS")) {
    const long count = std::strtol(text, nullptr, 10);
    if (count > 0) return static_cast<int>(std::min<long>(count, std::numeric_limits<int>::max()));
  }
  return detail::available_processors();
}

std::string describe_need(double bytes, const char* job) {
  const auto gigabytes = [](double count) { return std::round(count / 1e8) / 10; };
  return message(job, " needs ", gigabytes(bytes), " GB of memory, and there are ",
                 gigabytes(detail::memory_limit()), " GB");
}

}  // namespace

int default_threads() {
  const int chosen = chosen_default;
  return chosen > 0 ? chosen : threads_of_environment();
}

void set_default_threads(int count) {
  detail::check_threads(count);
  // A caller who puts back the count that they found has made no choice.
  chosen_default = count == threads_of_environment() ? -1 : count;
}

void require_memory(double bytes, const char* job, const char* remedy) {
  if (!detail::fits_in_memory(bytes))
    throw MemoryError(message(describe_need(bytes, job), ": ", remedy));
}

namespace detail {

void check_threads(int count) {
  if (count < 1 && count != -1)
    throw OptionError("n_threads", message("must be at least 1, or -1, got ", count));
}

int available_processors() { return std::max(1, static_cast<int>(std::ceil(processor_limit()))); }

bool fits_in_memory(double bytes) {
  constexpr double not_worth_asking = 64e6;
  return bytes < not_worth_asking || bytes < memory_limit();
}

void require_memory(double bytes, const char* job, Remedy remedy) {
  if (!fits_in_memory(bytes)) throw MemoryError(describe_need(bytes, job), remedy);
}

}  // namespace detail
}  // namespace ordinate
