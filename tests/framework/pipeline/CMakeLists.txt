perfgate_test(simulation SOURCES noise_model.cpp simulation.cpp simulation_test.cpp USES pipeline)
target_compile_definitions(simulation_test PRIVATE PERFGATE_SANITIZE=$<BOOL:${PERFGATE_SANITIZE}>)
perfgate_test(measuring_loop SOURCES measuring_loop_test.cpp USES pipeline)
