cmake_minimum_required(VERSION 3.25)
project(bot LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

# Newer releases of protobuf describe themselves. For Debian's, CMake's own module does.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf QUIET)
endif()
find_package(gRPC CONFIG QUIET)
if(NOT TARGET protobuf::protoc OR NOT TARGET gRPC::grpc_cpp_plugin)
  message(FATAL_ERROR "gRPC for C++ is not installed. On Debian or Ubuntu:\n"
    "  apt-get install libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc pkg-config")
endif()

set(arena arena_proto/v1/arena)
set(game {{schema}})
set(generated ${arena}.pb.cc ${arena}.grpc.pb.cc ${game}.pb.cc)
add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc -I${PROJECT_SOURCE_DIR}/proto --cpp_out=. --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${arena}.proto ${game}.proto
  DEPENDS proto/${arena}.proto proto/${game}.proto
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
add_executable(bot ${sources} ${generated})
target_include_directories(bot SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(bot PRIVATE gRPC::grpc++ protobuf::libprotobuf)
{{#kernel}}

file(GLOB kernel_sources CONFIGURE_DEPENDS kernel/*.c)
add_library(kernel STATIC ${kernel_sources})
target_compile_features(kernel PRIVATE c_std_11)
target_compile_options(kernel PUBLIC -fno-strict-aliasing)
target_include_directories(kernel PUBLIC kernel)
target_link_libraries(bot PRIVATE kernel)
{{/kernel}}
