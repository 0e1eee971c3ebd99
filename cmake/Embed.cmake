# nearfield_embed(TARGET SYMBOL FILE...) compiles text files into TARGET, in that order, as the table
# `const nf_embedded SYMBOL[]`: see src/base/embedded.h. The build runs this same file as a script.

function(nearfield_embed target symbol)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.c)
  add_custom_command(OUTPUT ${source} DEPENDS ${ARGN} ${script} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DOUTPUT=${source} -DSYMBOL=${symbol}
                             "-DFILES=${ARGN}" -P ${script})
  target_sources(${target} PRIVATE ${source})
endfunction()

if(NOT CMAKE_SCRIPT_MODE_FILE)
  return()
endif()

set(texts "")
set(table "")
set(index 0)
foreach(path ${FILES})
  cmake_path(GET path FILENAME name)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND texts "static const unsigned char text${index}[] = {${bytes}0};\n")
  string(APPEND table "    {\"${name}\", (const char *)text${index}, sizeof text${index} - 1},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n\n${texts}\n"
                     "const nf_embedded ${SYMBOL}[] = {\n${table}    {0},\n};\n")
