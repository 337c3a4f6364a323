// The memory of tasks and queue nodes. Under AddressSanitizer, these also show that each block is
// freed, and not too soon.
#include "poolbook/jdk/detail/block_allocator.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>
#include <vector>

#include "support.hpp"

namespace poolbook::unit {
namespace {

using Piece = std::span<unsigned char>;

Piece takeFilledPiece(std::size_t size) {
  const Piece piece(static_cast<unsigned char*>(jdk::detail::takePiece(size)), size);
  std::ranges::fill(piece, static_cast<unsigned char>(size));
  return piece;
}

void checkAndReturnPiece(Piece piece) {
  EXPECT_EQ(std::ranges::count(piece, static_cast<unsigned char>(piece.size())), std::ssize(piece));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(piece.data()) % alignof(void*), 0U);
  jdk::detail::returnPiece(piece.data(), piece.size());
}

TEST(Blocks, PiecesOfEverySizeKeepApartAndOutliveTheirThread) {
  std::vector<Piece> pieces;
  std::thread([&] {
    for (std::size_t size = 1; size <= 300; ++size) {
      pieces.push_back(takeFilledPiece(size));
    }
  }).join();
  std::ranges::for_each(pieces, checkAndReturnPiece);
}

// Some sizes fill a block exactly, so that it is freed while its thread still points to it.
TEST(Blocks, EachPieceMayBeReturnedBeforeTheNextIsTaken) {
  for (std::size_t size = 8; size <= 64; size += 8) {
    std::thread([size] {
      for (int i = 0; i < 500; ++i) {
        checkAndReturnPiece(takeFilledPiece(size));
      }
    }).join();
  }
}

TEST(Blocks, AThreadLocalsDestructorCanStillMakeTasks) {
  struct MakesATaskAtTheEnd {
    std::vector<jdk::Task>& tasks;
    int& runs;
    void make() const {
      tasks.emplace_back([&count = runs] { ++count; });
    }
    ~MakesATaskAtTheEnd() { make(); }
  };
  std::vector<jdk::Task> tasks;
  int runs = 0;
  std::thread([&] {
    thread_local const MakesATaskAtTheEnd maker{tasks,
                                                runs};  // Older than the block, so it ends later.
    maker.make();
  }).join();
  std::ranges::for_each(tasks, &jdk::Task::run);
  EXPECT_EQ(runs, 2);
}

TEST(Blocks, ATaskIsAlignedAsItsCapturesAsk) {
  struct alignas(64) Wide {
    std::uintptr_t* address;
    void operator()() const { *address = reinterpret_cast<std::uintptr_t>(this); }
  };
  for (int i = 0; i < 8; ++i) {
    std::uintptr_t address = 1;
    jdk::Task(Wide{&address}).run();
    EXPECT_EQ(address % alignof(Wide), 0U);
  }
}

}  // namespace
}  // namespace poolbook::unit
