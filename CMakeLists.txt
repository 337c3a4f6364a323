cmake_minimum_required(VERSION 3.25)
project(poolbook VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Java's, Tomcat's and Dubbo's thread pools, ported to C++20 to be read and tested")

# Inside another project only the libraries are built, and they need nothing but a compiler.
option(POOLBOOK_BUILD_PROGRAM "Build the poolbook program" ${PROJECT_IS_TOP_LEVEL})
option(POOLBOOK_BUILD_TESTS "Build the tests (needs the program)" OFF)
option(POOLBOOK_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(POOLBOOK_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

include(GNUInstallDirs)
include(.cmake/targets.cmake)
find_package(Threads REQUIRED)

add_subdirectory(reference)
add_subdirectory(models)
if(POOLBOOK_BUILD_PROGRAM)
  add_subdirectory(tutorials)
endif()
if(POOLBOOK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(proptests)
endif()
if(POOLBOOK_INSTALL)
  include(.cmake/install.cmake)
endif()
