#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// Kineto pastes names and arguments into its JSON as they are, so they can hold bare quotes, or
/// no value at all. What it prints around them is fixed, and shows where they end.
namespace perfgate::chrome {

struct MendedEvent {
  /// Of the text that it stands for.
  std::size_t length = 0;
  std::string json;
};

/// The event that starts `text`, with its name escaped and only the arguments that we use. Those
/// are left as they are. Nothing if it is not one whole event.
std::optional<MendedEvent> mend_event(std::string_view text);

/// The length of the value of the top-level member `key` that starts `text`, with any members after
/// it that we do not use either. Nothing if its end cannot be told.
std::optional<std::size_t> unused_members_length(std::string_view key, std::string_view text);

}  // namespace perfgate::chrome
