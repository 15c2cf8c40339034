# Embeds domain/stdlib/*.htn in the compiler, so that `import "std/..."` needs no files at run time.

block()
  file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/domain/stdlib/*.htn)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
  set(entries "")
  foreach(module IN LISTS modules)
    cmake_path(GET module STEM name)
    file(READ ${module} text)
    string(APPEND entries "{\"std/${name}\", R\"htn(${text})htn\"},\n")
  endforeach()

  set(source ${PROJECT_BINARY_DIR}/standard_library.cc)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "htn/compiler/internal/standard_library.h"

std::span<const htn::StandardModule> htn::StandardModules() {
  static constexpr StandardModule kModules[] = {
@entries@  };
  return kModules;
}
]])
  target_sources(htn_compiler PRIVATE ${source})
endblock()
