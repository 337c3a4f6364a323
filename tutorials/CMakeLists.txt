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

# The step-through page carries the source that it shows, so the program must hold that source.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/reference/*.?pp" "${PROJECT_SOURCE_DIR}/models/poolbook/races/*.cpp"
  "${PROJECT_SOURCE_DIR}/models/poolbook/scenario/gated_task.cpp"
  "${PROJECT_SOURCE_DIR}/tutorials/lab/pictures/player.[hj]*"
  "${PROJECT_SOURCE_DIR}/tutorials/lab/pictures/player.css")
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded.cpp DEPENDS lab/pictures/embed.cmake ${embedded_paths}
  COMMAND "${CMAKE_COMMAND}" -D "ROOT=${PROJECT_SOURCE_DIR}" -D "FILES=${embedded}"
    -D OUTPUT=embedded.cpp -P "${CMAKE_CURRENT_SOURCE_DIR}/lab/pictures/embed.cmake"
  VERBATIM)
add_custom_target(embedded_source DEPENDS embedded.cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS lab/*.cpp)
add_executable(poolbook ${sources} embedded.cpp)
add_dependencies(poolbook embedded_source)
target_link_libraries(poolbook PRIVATE poolbook::fibers poolbook::conform poolbook::races poolbook_rpc CLI11::CLI11)
target_compile_definitions(poolbook PRIVATE POOLBOOK_VERSION="${PROJECT_VERSION}")
poolbook_compile_options(poolbook)

file(GLOB examples CONFIGURE_DEPENDS examples/*.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM example)
  add_executable(${example} "${source}")
  target_link_libraries(${example} PRIVATE poolbook::scheduler)
  poolbook_compile_options(${example})
endforeach()

# `classroom` builds the assignments itself. They are here for clang-tidy.
if(POOLBOOK_BUILD_TESTS AND CMAKE_UNITY_BUILD)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS assignments/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/predict/")
  add_library(assignments OBJECT EXCLUDE_FROM_ALL ${sources})
  add_executable(traces EXCLUDE_FROM_ALL assignments/predict/traces.cpp)
  foreach(target IN ITEMS assignments traces)
    target_include_directories(${target} PRIVATE assignments)
    target_link_libraries(${target} PRIVATE poolbook::scheduler poolbook::spec)
    poolbook_compile_options(${target})
  endforeach()
endif()
