find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_subdirectory(examples)
add_subdirectory(properties)
add_subdirectory(interleavings)
add_subdirectory(cli)
add_subdirectory(mutants)
add_subdirectory(setup)
