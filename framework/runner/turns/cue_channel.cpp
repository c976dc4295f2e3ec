#include "framework/runner/turns/cue_channel.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

/// With both ends, so that opening waits for nobody.
Descriptor make_fifo(const Path& path) {
  if (::mkfifo(path.c_str(), S_IRUSR | S_IWUSR) != 0) {
    throw file_error(path, "make", errno);
  }
  return Descriptor(::open(path.c_str(), O_RDWR | O_CLOEXEC));
}

wire::CueBoard* make_board(const Path& path) {
  const Descriptor file = open_file(path, O_RDWR | O_CREAT);
  write_all(file, std::string(sizeof(wire::CueBoard), 0), path);
  void* const memory =
      ::mmap(nullptr, sizeof(wire::CueBoard), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) {
    throw file_error(path, "map", errno);
  }
  return new (memory) wire::CueBoard{};
}

void set_cue(wire::Cue& cue, const CueSpec& spec) {
  cue.kind = spec.kind;
  for_fnmatch(spec.glob).copy(cue.pattern.data(), cue.pattern.size() - 1);
}

}  // namespace

CueChannel::CueChannel(const Path& folder, const CueSpec& hold, const CueSpec& step)
    : folder_(folder),
      board_(make_board(folder.native() + wire::k_board_file)),
      paused_(make_fifo(folder.native() + wire::k_paused_file)),
      resume_(make_fifo(folder.native() + wire::k_resume_file)) {
  set_cue(board_->hold, hold);
  set_cue(board_->step, step);
}

CueChannel::Signal CueChannel::take() const {
  char byte = 0;
  read_some(paused_, &byte, 1, folder_);
  return static_cast<Signal>(byte);
}

void CueChannel::signal_end() const {
  write_all(paused_, std::string(1, static_cast<char>(Signal::ended)), folder_);
}

void CueChannel::resume() const {
  write_all(resume_, "r", folder_);
}

void CueChannel::Unmap::operator()(wire::CueBoard* board) const {
  ::munmap(board, sizeof *board);
}

}  // namespace perfgate
