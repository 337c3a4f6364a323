# It needs a JVM, so it is not among the tests that CTest runs. `./check` runs it.
add_executable(against_java against_java.cpp)
target_link_libraries(against_java PRIVATE poolbook::conform property_support)
target_compile_definitions(against_java PRIVATE JAVA_RUNNER="${CMAKE_CURRENT_SOURCE_DIR}/java/run")
poolbook_compile_options(against_java)
