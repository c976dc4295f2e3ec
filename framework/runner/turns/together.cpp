#include "framework/runner/turns/together.hpp"

#include <algorithm>
#include <set>

namespace perfgate {
namespace {

using Runs = std::vector<PausedRun*>;

/// They may have but one processor between them.
void await_all(const Runs& runs) {
  Nanos patience{};
  for (const PausedRun* run : runs) {
    patience += run == runs.front() ? run->patience() : run->patience() / 4;
  }
  PausedRun::await(runs, patience);
}

/// The runs that are then taken alone write it anew.
void require_own_files(const Runs& runs) {
  std::set<FileId> written;
  for (const PausedRun* run : runs) {
    for (const auto& [id, path] : run->written_files()) {
      if (!written.insert(id).second) {
        throw Collision("each has " + path.string() + " open for writing");
      }
    }
  }
}

void start_up(const Runs& all) {
  Runs held;
  std::ranges::copy_if(all, std::back_inserter(held), &PausedRun::has_hold);
  for (PausedRun* run : held) {
    run->go();
  }
  await_all(held);
  require_own_files(held);
}

/// Each goes first in every other lap, which cancels a trend.
void take_turns(const Round& round, std::mt19937& random) {
  Runs order(round.size());
  std::ranges::transform(round, order.begin(), [](const auto& run) { return run.get(); });
  std::ranges::shuffle(order, random);
  const PausedRun* last = nullptr;
  for (; !std::ranges::all_of(order, &PausedRun::is_measured); std::ranges::reverse(order)) {
    for (PausedRun* run : order) {
      if (!run->is_measured()) {
        run->go(last);
        await_all({run});
        last = run;
      }
    }
    require_own_files(order);
  }
}

void release_all(Runs runs) {
  std::erase_if(runs, [](const PausedRun* run) { return run->has_ended(); });
  std::ranges::for_each(runs, &PausedRun::release);
  await_all(runs);
}

/// A run that is killed might leave half a file for the next to find, so each may finish.
void let_finish(const Runs& all) {
  for (std::size_t tries = 0; tries <= all.size(); ++tries) {
    try {
      return release_all(all);
    } catch (const Hang&) {
      return;
    } catch (const Collision&) {
      continue;
    }
  }
}

}  // namespace

void run_together(std::span<const Round> rounds, std::mt19937& random) {
  Runs all;
  for (const Round& round : rounds) {
    std::ranges::transform(round, std::back_inserter(all),
                           [](const auto& run) { return run.get(); });
  }
  try {
    start_up(all);
    for (const Round& round : rounds) {
      take_turns(round, random);
    }
    // The last leaves alone, so that whatever they all write at their ends is left whole.
    release_all({all.begin(), all.end() - 1});
    release_all({all.back()});
  } catch (const Collision&) {
    let_finish(all);
    throw;
  }
}

}  // namespace perfgate
