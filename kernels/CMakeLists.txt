# NVIDIA's runtime, for the programs that are not emulated.
add_library(ecc2k_cuda_runtime INTERFACE)

if(NOT ECC2K_CUDA)
  add_library(ecc2k_kernels STATIC without_cuda.cpp)
  return()
endif()

add_library(ecc2k_kernels STATIC
  bitsliced/launch.cu
  bitsliced/routes.cpp
  bitsliced/slots.cpp
  device_array.cu
  devices.cpp
  engines.cpp
  gpu_slots.cpp
  harvest.cu
  pipe_rates.cpp
  pipe_streams.cu
  timing.cpp)
target_include_directories(ecc2k_kernels SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
# NVTX loads a profiler's library if one is attached.
target_link_libraries(ecc2k_kernels PUBLIC ${CMAKE_DL_LIBS})
ecc2k_add_sass(ecc2k_kernels 75)

if(ECC2K_CLMAD)
  add_library(ecc2k_hybrid OBJECT
    hybrid/clmad_stream.cu hybrid/launch.cu hybrid/powers.cpp hybrid/slots.cpp lean/launch.cu)
  target_include_directories(ecc2k_hybrid SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  ecc2k_add_sass(ecc2k_hybrid 80)
  target_sources(ecc2k_kernels PRIVATE $<TARGET_OBJECTS:ecc2k_hybrid>)
endif()

# Linked whole, it may stand before ecc2k_kernels on a link line.
target_link_libraries(ecc2k_cuda_runtime INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,CUDA::cudart_static>")
