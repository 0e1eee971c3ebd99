# CPack runs this on the staged files. Debian compresses man pages, and its zsh looks for a
# package's completions in a folder of its own.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
if(EXISTS ${share}/man) # A cross build has neither.
  execute_process(COMMAND gzip -9n ${share}/man/man1/nearfield.1 COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
