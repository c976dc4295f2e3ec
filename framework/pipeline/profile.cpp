#include "framework/pipeline/profile.hpp"

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/formats/trace_file.hpp"
#include "framework/model/masking.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate {

Recording profile(const std::vector<std::string>& command, const Capture& capture,
                  const std::optional<Path>& output, Stdout stdout_use) {
  return profile({.argv = command,
                  .variables = without_forge_tokens(current_variables()),
                  .keep_stdout_free = stdout_use == Stdout::ours},
                 capture, output);
}

Recording profile(const Launch& launch, const Capture& capture, const std::optional<Path>& output) {
  // Tried now but opened later, so that a kill during the run leaves no draft behind.
  if (output) {
    check_writable(*output);
  }
  Recording recording = record(launch, capture);
  if (!recording.exit.succeeded()) {
    Problem failure = describe_failure(recording.exit, launch, "the program");
    if (!recording.exit.started()) {
      throw Error("", failure.cause, failure.remedy);
    }
    // A program that stopped halfway looks fast, so its trace must never pass a gate.
    failure.remedy = "record a run that succeeds";
    std::vector<Problem>& losses = recording.trace.losses;
    losses.insert(capture.counters ? losses.end() : losses.begin(), failure);
  }
  Secrets secrets;
  for (const std::string& word : launch.argv) {
    secrets.add("", word);
  }
  recording.trace.command = shell_join(launch.argv);
  mask_secrets(recording.trace, secrets);
  if (output) {
    AtomicFile file(*output);
    write_trace(file, recording.trace);
  }
  return recording;
}

}  // namespace perfgate
