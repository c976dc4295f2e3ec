perfgate_test(simulation SOURCES noise_model.cpp simulation.cpp simulation_test.cpp USES pipeline)
target_compile_definitions(simulation_test PRIVATE PERFGATE_SANITIZE=$<BOOL:${PERFGATE_SANITIZE}>)
