# The validator's own test, and games of random calls that it watches. docs/testing.md describes them.

if(NOT TARGET test_support)
  return()
endif()

bell_add_test(refusal_test)
bell_add_test(validator_test)
bell_add_test(random_calls_test)
target_sources(random_calls_test PRIVATE arguments.c dialogue_calls.c game.c kit_calls.c mixing_calls.c observe.c sound_calls.c tree_calls.c)
