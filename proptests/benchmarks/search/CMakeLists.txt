# Cargo builds the rest of this folder, when search_peers.py asks it to.
find_package(nlohmann_json REQUIRED)

add_executable(search_bench search_bench.cpp)
target_link_libraries(search_bench PRIVATE poolbook::scheduler poolbook::fibers
  nlohmann_json::nlohmann_json)
poolbook_compile_options(search_bench)
