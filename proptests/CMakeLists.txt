find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(examples)
add_subdirectory(properties)
add_subdirectory(cli)
add_subdirectory(setup)
