#include "probes/nvtx/handlers.hpp"

#include <atomic>
#include <cstring>

#include "probes/counters/plan.hpp"
#include "probes/cues/cues.hpp"
#include "probes/spool/utf8.hpp"
#include "probes/spool/writer.hpp"

namespace perfgate::probe::nvtx {
namespace {

using Edge = wire::Range::Edge;

std::string_view text_of(const void* handle) {
  return handle != nullptr ? static_cast<const char*>(handle) : std::string_view();
}

void record(Edge edge, nvtxDomainHandle_t domain, std::string_view name, std::uint32_t id = 0) {
  const std::string_view domain_name = text_of(domain).substr(0, wire::k_max_text);
  const wire::Range range{now(), id, edge, static_cast<std::uint16_t>(domain_name.size())};
  write(range, domain_name, name);
  if (counter_run != nullptr) {
    counter_run->phases.on_range(range, domain_name, name);
  }
}

char* keep(const Text& name) {
  return name.view().empty() ? ::strdup("") : ::strndup(name.view().data(), name.view().size());
}

}  // namespace

Text::Text(const char* text) noexcept : view_(text_of(text)) {}

Text::Text(const wchar_t* text) noexcept {
  convert(text);
}

Text::Text(const nvtxEventAttributes_t* attributes) noexcept {
  switch (attributes != nullptr ? attributes->messageType : NVTX_MESSAGE_UNKNOWN) {
    case NVTX_MESSAGE_TYPE_ASCII: view_ = text_of(attributes->message.ascii); break;
    case NVTX_MESSAGE_TYPE_UNICODE: convert(attributes->message.unicode); break;
    case NVTX_MESSAGE_TYPE_REGISTERED: view_ = text_of(attributes->message.registered); break;
    default: break;
  }
}

void Text::convert(const wchar_t* text) noexcept {
  try {
    for (; text != nullptr && *text != 0; ++text) {
      append_utf8(converted_, static_cast<std::uint32_t>(*text));
    }
    view_ = converted_;
  } catch (...) {
    report_loss(wire::Loss::Kind::dropped, "no memory for an NVTX name");
  }
}

void mark(nvtxDomainHandle_t domain, const Text& name) noexcept {
  record(Edge::mark, domain, name.view());
}

// Without a tool attached these return the same, so the workload sees no difference.
int push(nvtxDomainHandle_t domain, const Text& name) noexcept {
  cue_push(domain, name.view());
  record(Edge::push, domain, name.view());
  return NVTX_NO_PUSH_POP_TRACKING;
}

int pop(nvtxDomainHandle_t domain) noexcept {
  record(Edge::pop, domain, {});
  cue_pop(domain);
  return NVTX_NO_PUSH_POP_TRACKING;
}

nvtxRangeId_t start(nvtxDomainHandle_t domain, const Text& name) noexcept {
  static std::atomic<std::uint32_t> last_id{0};
  const std::uint32_t id = last_id.fetch_add(1, std::memory_order_relaxed) + 1;
  cue_start(id, name.view());
  record(Edge::start, domain, name.view(), id);
  return id;
}

void end(nvtxRangeId_t id) noexcept {
  record(Edge::end, nullptr, {}, static_cast<std::uint32_t>(id));
  cue_end(static_cast<std::uint32_t>(id));
}

nvtxDomainHandle_t create_domain(const Text& name) noexcept {
  return reinterpret_cast<nvtxDomainHandle_t>(keep(name));
}

nvtxStringHandle_t register_string(const Text& name) noexcept {
  return reinterpret_cast<nvtxStringHandle_t>(keep(name));
}

}  // namespace perfgate::probe::nvtx
