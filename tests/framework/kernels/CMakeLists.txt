perfgate_test(kernels
  SOURCES kernel_class_test.cpp kernel_family_test.cpp kernel_names_test.cpp
  USES kernels)
