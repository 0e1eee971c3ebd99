# Writes the page into the folder OUTPUT, as the parts before and after its scene. The scripts become
# one, without their imports and exports. The page's security policy lets only these very bytes run.
cmake_minimum_required(VERSION 3.21)

# Each follows those that it imports.
set(modules vector camera view command gpu painter gestures panel live main)

# A browser hashes a text with its line ends made plain.
function(read_text name variable)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${name} text)
  string(REPLACE "\r" "" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# SHA-256 in base 64: each 3 hexadecimal digits make 2 of those.
function(hash_text text variable)
  set(digits ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
  string(SHA256 hex "${text}")
  set(result "")
  foreach(start RANGE 0 63 3)
    string(SUBSTRING "${hex}00" ${start} 3 group)
    foreach(shift 6 0)
      math(EXPR index "(0x${group} >> ${shift}) & 63")
      string(SUBSTRING ${digits} ${index} 1 digit)
      string(APPEND result ${digit})
    endforeach()
  endforeach()
  string(SUBSTRING ${result} 0 43 result)
  set(${variable} "sha256-${result}=" PARENT_SCOPE)
endfunction()

set(SCRIPT "")
foreach(module ${modules})
  read_text(${module}.js text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "\n${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND SCRIPT "${text}")
endforeach()
read_text(style.css STYLE)
hash_text("${SCRIPT}" SCRIPT_HASH)
hash_text("${STYLE}" STYLE_HASH)

read_text(page.html page)
string(FIND "${page}" @SCENE@ place)
string(SUBSTRING "${page}" 0 ${place} start)
string(SUBSTRING "${page}" ${place} -1 end)
set(SCENE "")
foreach(part start end)
  string(CONFIGURE "${${part}}" text @ONLY)
  file(WRITE ${OUTPUT}/${part}.html "${text}")
endforeach()
