find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^test_(.*)\\.py$" "cli.\\1" name "${file}")
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${file}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "POOLBOOK=$<TARGET_FILE:poolbook>")
endforeach()
