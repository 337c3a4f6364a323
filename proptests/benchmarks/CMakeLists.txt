find_package(TBB REQUIRED)
# Asio is headers only, and has no CMake package.
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)

add_executable(pool_bench pool_bench.cpp)
target_include_directories(pool_bench SYSTEM PRIVATE "${ASIO_INCLUDE_DIR}")
target_link_libraries(pool_bench PRIVATE poolbook::reference TBB::tbb)
poolbook_compile_options(pool_bench)

add_subdirectory(search)

# Only the arithmetic of the report. Nothing that is timed is a test.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME bench_report COMMAND Python3::Interpreter -B -m unittest test_bench test_search
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
