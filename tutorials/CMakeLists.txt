find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS lab/*.cpp)
add_executable(poolbook ${sources})
target_link_libraries(poolbook PRIVATE poolbook::races CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(poolbook PRIVATE POOLBOOK_VERSION="${PROJECT_VERSION}")
poolbook_compile_options(poolbook)

foreach(example IN ITEMS first_pool lost_update)
  add_executable(${example} examples/${example}.cpp)
  target_link_libraries(${example} PRIVATE poolbook::scheduler)
  poolbook_compile_options(${example})
endforeach()
