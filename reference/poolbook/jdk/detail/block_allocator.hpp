/// @file
/// Memory for small things that one thread makes and another soon frees: tasks and queue nodes.
///
/// Java allocates by moving a pointer through a block that belongs to the thread, and frees in
/// bulk. `malloc` hands every piece back to the thread that asked for it, at a cache miss each. So
/// this does as Java does: a thread cuts pieces off its block, and the last piece frees the block.
///
/// The price is that one piece that lives long keeps its whole block.
#pragma once

#include <cstddef>
#include <memory>

namespace poolbook::jdk::detail {

/// Memory that is aligned as a pointer is. A large piece gets an allocation of its own.
[[nodiscard]] void* takePiece(std::size_t size);

/// Any thread may call this, with the size that the piece was taken with.
void returnPiece(void* piece, std::size_t size) noexcept;

/// The same two, in the form that `std::allocate_shared` takes.
template <class T>
struct BlockAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name.

  BlockAllocator() = default;
  template <class Other>
  BlockAllocator(const BlockAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    return alignof(T) <= alignof(void*) ? static_cast<T*>(takePiece(count * sizeof(T)))
                                        : std::allocator<T>().allocate(count);
  }

  void deallocate(T* first, std::size_t count) noexcept {
    if (alignof(T) <= alignof(void*)) {
      returnPiece(first, count * sizeof(T));
    } else {
      std::allocator<T>().deallocate(first, count);
    }
  }

  bool operator==(const BlockAllocator&) const = default;
};

}  // namespace poolbook::jdk::detail
