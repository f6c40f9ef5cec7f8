# Included by LLVM's project() call, through CMAKE_PROJECT_LLVM_INCLUDE, so no source is patched.
#   LTOWATCH_COMPATIBILITY_FLAGS  C++ options that this revision needs with current compilers
#   LTOWATCH_UNUSED_PORTS         lld ports to exclude from the build: COFF, MachO, MinGW, Wasm

foreach(flag IN LISTS LTOWATCH_COMPATIBILITY_FLAGS)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:${flag}>")
endforeach()

# lld has no option for this. Its main file calls PORT::link(), so renaming an excluded port's
# namespace to `elf` in that file removes the only reference to it. LLVM.h comes first, since it
# declares llvm::wasm, which must keep its name.
function(ltowatch_remove_unused_ports)
  if(NOT TARGET lldELF OR NOT LTOWATCH_UNUSED_PORTS)
    return()
  endif()
  set(libraries "")
  set(text "#if __has_include(\"lld/Common/LLVM.h\")\n#include \"lld/Common/LLVM.h\"\n#endif\n")
  foreach(port IN LISTS LTOWATCH_UNUSED_PORTS)
    string(TOLOWER ${port} namespace)
    list(APPEND libraries lld${port})
    string(APPEND text "#define ${namespace} elf\n")
    if(port STREQUAL MachO) # until LLVM 14, there were two Mach-O ports
      list(APPEND libraries lldMachO2 lldDriver)
      string(APPEND text "#define mach_o elf\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/ltowatch_unused_ports.h CONTENT "${text}")
  foreach(target lld obj.lld)
    if(TARGET ${target})
      foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
        get_property(linked TARGET ${target} PROPERTY ${property})
        list(REMOVE_ITEM linked ${libraries})
        set_property(TARGET ${target} PROPERTY ${property} ${linked})
      endforeach()
      # A relative path, which ccache hashes alike in every tree.
      target_compile_options(${target} PRIVATE "SHELL:-include ltowatch_unused_ports.h")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL ltowatch_remove_unused_ports)
