// Uses NVTX in the way that its argument names, and no GPU.

#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtPayload.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace {

void range(const char* name) {
  nvtxRangePushA(name);
  nvtxRangePop();
}

nvtxEventAttributes_t message(nvtxMessageType_t type, nvtxMessageValue_t value) {
  return {.version = NVTX_VERSION,
          .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
          .messageType = type,
          .message = value};
}

void push(nvtxDomainHandle_t domain, const char* name) {
  const auto attributes = message(NVTX_MESSAGE_TYPE_ASCII, {.ascii = name});
  nvtxDomainRangePushEx(domain, &attributes);
}

void nested() {
  nvtxRangePop();
  nvtxRangePushA("outer");
  range("inner");
  nvtxMarkA("between");
  nvtxRangePop();
  nvtxMarkA("after");
}

void across_threads() {
  const nvtxRangeId_t first = nvtxRangeStartA("first");
  const nvtxRangeId_t second = nvtxRangeStartA("second");
  std::thread([&] { nvtxRangeEnd(first); }).join();
  nvtxMarkA("between");
  nvtxRangeEnd(second);
  nvtxMarkA("after");
}

void domains() {
  nvtxDomainHandle_t library = nvtxDomainCreateA("library");
  push(library, "theirs");
  nvtxRangePushA("ours");
  nvtxDomainRangePop(library);
  nvtxMarkA("between");
  nvtxRangePop();
  nvtxMarkA("after");
}

void payload_pop() {
  nvtxDomainHandle_t library = nvtxDomainCreateA("library");
  push(library, "outer");
  push(library, "collective");
  nvtxRangePopPayload(library, nullptr, 0);
  nvtxMarkA("between");
  nvtxDomainRangePop(library);
  nvtxMarkA("after");
}

void names() {
  nvtxMarkW(L"wide é€𝄞");
  std::string text = "registered";
  const auto registered = message(NVTX_MESSAGE_TYPE_REGISTERED,
                                  {.registered = nvtxDomainRegisterStringA(nullptr, text.c_str())});
  text = "overwritten";
  nvtxMarkEx(&registered);
  nvtxMarkA(nullptr);
  nvtxMarkW(nullptr);
  nvtxMarkEx(nullptr);
}

void long_name() {
  range(std::string(200'000, 'x').c_str());
  range("next");
}

void forked() {
  range("before");
  const pid_t child = ::fork();
  if (child == 0) {
    range("child");
    ::_exit(0);
  }
  ::waitpid(child, nullptr, 0);
  range("parent");
}

void killed() {
  range("closed");
  nvtxRangePushA("open");
  std::raise(SIGKILL);
}

void many_threads() {
  // NVTX may drop the calls of other threads while the first one initialises it.
  nvtxMarkA("ready");
  std::vector<std::jthread> threads(32);
  for (std::jthread& thread : threads) {
    thread = std::jthread([] {
      for (int i = 0; i < 2000; ++i) {
        range("work");
      }
    });
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string_view, void (*)()> modes{{"nested", nested},
                                                     {"across-threads", across_threads},
                                                     {"domains", domains},
                                                     {"payload-pop", payload_pop},
                                                     {"names", names},
                                                     {"long-name", long_name},
                                                     {"forked", forked},
                                                     {"killed", killed},
                                                     {"many-threads", many_threads}};
  if (argc != 2 || !modes.contains(argv[1])) {
    return 2;
  }
  modes.at(argv[1])();
}
