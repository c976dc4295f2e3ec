#include "reporters/export/chrome/writer.hpp"

#include "framework/base/text.hpp"
#include "framework/base/workflow_commands.hpp"

namespace perfgate::chrome_export {

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char byte : valid_utf8(text)) {
    if (static_cast<unsigned char>(byte) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(byte));
    } else {
      json.append(byte == '"' || byte == '\\' ? "\\" : "").push_back(byte);
    }
  }
  return inert_literal(json + '"');
}

void Writer::open(char phase, std::string_view category, std::string_view name, Track track,
                  Nanos time) {
  constexpr std::size_t block = std::size_t{256} * 1024;
  if (text_.size() >= block) {
    flush();
  }
  print("{}\n", std::exchange(separator_, ","));
  print(R"({{"ph":"{}","cat":"{}","name":{},"pid":{},"tid":{})", phase, category, name, track.pid,
        track.tid);
  print_time("ts", time - base_);
}

void Writer::open_slice(std::string_view category, std::string_view name, Track track,
                        Interval time) {
  open('X', category, name, track, time.start);
  print_time("dur", time.duration());
}

void Writer::describe(Track track, std::string_view event, std::string_view key,
                      std::string_view value) {
  open('M', "__metadata", json_string(event), track, base_);
  print(R"(,"args":{{"{}":{}}}}})", key, value);
}

void Writer::flush() {
  file_->write({text_.data(), text_.size()});
  text_.clear();
}

void Writer::print_time(std::string_view key, Nanos time) {
  const std::int64_t size = std::chrono::abs(time).count();
  print(R"(,"{}":{}{}.{:03})", key, time < Nanos(0) ? "-" : "", size / 1000, size % 1000);
}

}  // namespace perfgate::chrome_export
