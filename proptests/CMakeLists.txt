find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(examples)
add_subdirectory(setup)
