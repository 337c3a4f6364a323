find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS lab/*.cpp)
add_executable(poolbook ${sources})
target_link_libraries(poolbook PRIVATE poolbook::races CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(poolbook PRIVATE POOLBOOK_VERSION="${PROJECT_VERSION}")
poolbook_compile_options(poolbook)

add_executable(first_pool examples/first_pool.cpp)
target_link_libraries(first_pool PRIVATE poolbook::reference)
poolbook_compile_options(first_pool)
