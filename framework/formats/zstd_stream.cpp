#include "framework/formats/zstd_stream.hpp"

#include <zstd.h>

#include <utility>

#include "framework/base/error.hpp"
#include "framework/system/atomic_file.hpp"

namespace perfgate {
namespace {

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw Error("", ZSTD_getErrorName(result));
  }
  return result;
}

}  // namespace

ZstdWriter::ZstdWriter(AtomicFile& file)
    : file_(&file), context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1));
  pending_.reserve(ZSTD_CStreamInSize());
}

void ZstdWriter::compress(bool last) {
  std::string compressed(ZSTD_CStreamOutSize(), '\0');
  ZSTD_inBuffer input{pending_.data(), pending_.size(), 0};
  for (bool done = false; !done;) {
    ZSTD_outBuffer output{compressed.data(), compressed.size(), 0};
    const std::size_t left = checked(
        ZSTD_compressStream2(context_.get(), &output, &input, last ? ZSTD_e_end : ZSTD_e_continue));
    file_->write({compressed.data(), output.pos});
    done = last ? left == 0 : input.pos == input.size;
  }
  pending_.clear();
}

ZstdReader::ZstdReader(Descriptor file, Path path)
    : file_(std::move(file)),
      path_(std::move(path)),
      context_(ZSTD_createDCtx(), ZSTD_freeDCtx),
      output_(ZSTD_DStreamOutSize()) {}

void ZstdReader::finish() {
  char byte = 0;
  if (position_ != size_ || refill() || input_position_ != input_.size() ||
      read_some(file_, &byte, 1, path_) != 0) {
    throw Error("", "it goes on after its end");
  }
}

bool ZstdReader::refill() {
  ZSTD_outBuffer output{output_.data(), output_.size(), 0};
  while (output.pos == 0 && !ended_) {
    if (input_position_ == input_.size()) {
      input_.resize(ZSTD_DStreamInSize());
      input_.resize(read_some(file_, input_.data(), input_.size(), path_));
      input_position_ = 0;
    }
    ZSTD_inBuffer input{input_.data(), input_.size(), input_position_};
    ended_ = checked(ZSTD_decompressStream(context_.get(), &output, &input)) == 0;
    input_position_ = input.pos;
    if (input_.empty() && output.pos == 0 && !ended_) {
      throw Error("", "it is cut short");
    }
  }
  position_ = 0;
  size_ = output.pos;
  return size_ > 0;
}

void ZstdReader::refill_or_throw() {
  if (!refill()) {
    throw Error("", "it is cut short");
  }
}

}  // namespace perfgate
