perfgate_library(suite
  SOURCES budgets.cpp document.cpp entry.cpp expander.cpp figures.cpp hints.cpp limits.cpp load.cpp
          matrix.cpp nesting.cpp recipe.cpp schema.cpp settings.cpp workload.cpp
          starter/figure_offers.cpp starter/limit_in_turns.cpp starter/starter.cpp starter/window_choice.cpp
  USES formats gate
  PRIVATE deps::toml nlohmann_json::nlohmann_json)
