find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

# Asio is headers only, and has no CMake package.
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
file(GLOB rpc_sources CONFIGURE_DEPENDS rpc/*.cpp)
add_library(poolbook_rpc STATIC ${rpc_sources})
target_include_directories(poolbook_rpc INTERFACE .)
target_include_directories(poolbook_rpc SYSTEM PRIVATE "${ASIO_INCLUDE_DIR}")
target_link_libraries(poolbook_rpc PUBLIC poolbook::reference PRIVATE fmt::fmt)
poolbook_compile_options(poolbook_rpc)

file(GLOB sources CONFIGURE_DEPENDS lab/*.cpp)
add_executable(poolbook ${sources})
target_link_libraries(poolbook PRIVATE poolbook::conform poolbook::races poolbook_rpc CLI11::CLI11)
target_compile_definitions(poolbook PRIVATE POOLBOOK_VERSION="${PROJECT_VERSION}")
poolbook_compile_options(poolbook)

foreach(example IN ITEMS first_pool lost_update)
  add_executable(${example} examples/${example}.cpp)
  target_link_libraries(${example} PRIVATE poolbook::scheduler)
  poolbook_compile_options(${example})
endforeach()
