find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Running the mutants takes minutes. These build nothing: they catch an edit to the reference that
# leaves a mutant with nothing to change.
add_test(NAME mutants.apply COMMAND Python3::Interpreter -B run.py --check
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME mutants.runner COMMAND Python3::Interpreter -B -m unittest test_run
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
