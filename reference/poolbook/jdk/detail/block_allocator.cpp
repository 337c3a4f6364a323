#include "poolbook/jdk/detail/block_allocator.hpp"

#include <array>
#include <atomic>
#include <new>
#include <utility>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define POOLBOOK_UNDER_ASAN
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define POOLBOOK_UNDER_ASAN
#endif

#ifdef POOLBOOK_UNDER_ASAN
extern "C" void __asan_poison_memory_region(const volatile void* start, std::size_t size);
#endif

namespace poolbook::jdk::detail {

namespace {

constexpr std::size_t kBytesInABlock = 4000;
constexpr std::size_t kLargestPiece = 256;

struct Block {
  // Counts the bytes that are not yet cut off too, so that cutting need not touch it.
  std::atomic<std::size_t> bytesOut = kBytesInABlock;
  std::array<std::byte, kBytesInABlock> bytes;
};

// Sits just before each piece.
struct PieceLabel {
  Block* block;
};

// The block that this thread is cutting from.
struct OpenBlock {
  Block* block = nullptr;
  std::size_t bytesLeft = 0;
  bool threadIsEnding = false;
};
constinit thread_local OpenBlock openBlock;

// With its label, and rounded up so that the next piece is aligned too.
std::size_t bytesForPiece(std::size_t size) {
  return sizeof(PieceLabel) + ((size + alignof(void*) - 1) / alignof(void*) * alignof(void*));
}

// Only the last thread acquires. If all did, freeing two unrelated tasks would order their threads,
// and so hide a race between those from ThreadSanitizer.
void returnBytes(Block* block, std::size_t bytes) {
  if (block->bytesOut.fetch_sub(bytes, std::memory_order_release) == bytes) {
    static_cast<void>(block->bytesOut.load(std::memory_order_acquire));
    delete block;
  }
}

void closeBlock() {
  // With nothing left, this thread has no share in the block, which may be gone already.
  if (openBlock.bytesLeft > 0) {
    returnBytes(openBlock.block, std::exchange(openBlock.bytesLeft, 0));
  }
}

void closeBlockWhenThreadEnds() {
  struct Closer {
    ~Closer() {
      closeBlock();
      openBlock.threadIsEnding = true;
    }
  };
  if (!openBlock.threadIsEnding) {
    thread_local const Closer closer;
  }
}

}  // namespace

void* takePiece(std::size_t size) {
  if (size > kLargestPiece) {
    return ::operator new(size);
  }
  const std::size_t bytes = bytesForPiece(size);
  if (bytes > openBlock.bytesLeft) {
    closeBlock();
    closeBlockWhenThreadEnds();
    openBlock.block = new Block;
    openBlock.bytesLeft = kBytesInABlock;
  }
  std::byte* start = &openBlock.block->bytes[kBytesInABlock - openBlock.bytesLeft];
  openBlock.bytesLeft -= bytes;
  new (start) PieceLabel{openBlock.block};
  if (openBlock.threadIsEnding) {
    closeBlock();  // A destructor is making tasks after the Closer has run.
  }
  return start + sizeof(PieceLabel);
}

void returnPiece(void* piece, std::size_t size) noexcept {
  if (size > kLargestPiece) {
    ::operator delete(piece);
    return;
  }
#ifdef POOLBOOK_UNDER_ASAN
  __asan_poison_memory_region(piece, size);  // So that it still sees a use after this.
#endif
  void* label = static_cast<std::byte*>(piece) - sizeof(PieceLabel);
  returnBytes(std::launder(static_cast<PieceLabel*>(label))->block, bytesForPiece(size));
}

}  // namespace poolbook::jdk::detail
