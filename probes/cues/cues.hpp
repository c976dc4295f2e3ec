#pragma once

#include <string_view>

#include "probes/wire/cues.hpp"

/// Pauses the program where the runner asks: see probes/wire/cues.hpp. Each of these does nothing
/// in a run that has the machine to itself.
namespace perfgate::probe {

bool counts_cues(wire::Cue::Kind kind) noexcept;

/// For a cue that is no range.
void reach_cue(wire::Cue::Kind kind) noexcept;

/// These come before a range is recorded as open, and after it is recorded as closed. Only the last
/// two are for ranges with an id.
void cue_push(const void* domain, std::string_view name) noexcept;
void cue_pop(const void* domain) noexcept;
void cue_start(std::uint32_t id, std::string_view name) noexcept;
void cue_end(std::uint32_t id) noexcept;

/// Has a pause begin with `drain`, which returns once the GPU has done this process's work.
void drain_before_pauses(void (*drain)() noexcept) noexcept;

}  // namespace perfgate::probe
