if(TARGET test_support AND TARGET game_parts)
  bell_add_test(example_game_test game_parts)
endif()
