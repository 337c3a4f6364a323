find_package(TBB REQUIRED)
# Asio is headers only, and has no CMake package.
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)

add_executable(pool_bench pool_bench.cpp)
target_include_directories(pool_bench SYSTEM PRIVATE "${ASIO_INCLUDE_DIR}")
target_link_libraries(pool_bench PRIVATE poolbook::reference TBB::tbb)
poolbook_compile_options(pool_bench)
