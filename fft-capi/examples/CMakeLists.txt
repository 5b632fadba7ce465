# cmake -S . -B build -DCMAKE_PREFIX_PATH=<anyfft's prefix> && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(anyfft_examples C)

find_package(anyfft 0.1 CONFIG REQUIRED)
if(TARGET anyfft::fortran)
  enable_language(Fortran)
endif()
find_package(MPI REQUIRED)

add_executable(poisson_c poisson.c)
target_link_libraries(poisson_c anyfft::anyfft_mpi MPI::MPI_C m)

if(TARGET anyfft::fortran)
  add_executable(poisson_fortran poisson.f90)
  target_link_libraries(poisson_fortran anyfft::mpi_fortran MPI::MPI_Fortran)
endif()
