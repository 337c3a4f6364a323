# Read by find_package(poolbook). Paths are relative to this file, so the package can be moved.
include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/poolbookTargets.cmake")
