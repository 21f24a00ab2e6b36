# The tests' own kernels use clmad.
if(NOT ECC2K_CLMAD)
  return()
endif()

foreach(file IN ITEMS test_probes.py test_sass_command.py test_sass_counts.py test_sass_faults.py test_sass_operands.py)
  ecc2k_add_pytest(${file})
endforeach()

# The tests compile and disassemble with this build's toolkit, whatever is on the caller's PATH.
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT_MODIFICATION
  "PATH=path_list_prepend:${CUDAToolkit_BIN_DIR}" "CUDAHOSTCXX=set:${CMAKE_CUDA_HOST_COMPILER}")
