# Copies OBJECTS to FOLDER/1.o, 2.o and so on, adding ".ISA" to each C++ symbol that they define.
#
# Of an inline function the linker keeps one copy, so without this a function of the standard
# library that was built for AVX-512 could serve the baseline, or the host program. The type
# information of public classes keeps its name, since exceptions are caught by it.
execute_process(COMMAND ${NM} -P --defined-only ${OBJECTS}
                OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n(_Z|\\.refptr\\._Z|__odr_asan)[^ \n]* [A-Za-z] " symbols "\n${listing}")
list(TRANSFORM symbols REPLACE "\n([^ ]*) . " "\\1")
set(own_types ${symbols})
list(FILTER own_types INCLUDE REGEX "_ZT[IS].*8ordinate6detail")
list(FILTER symbols EXCLUDE REGEX "_ZT[IS]")
list(APPEND symbols ${own_types})
list(REMOVE_DUPLICATES symbols)
list(TRANSFORM symbols REPLACE "^(.+)$" "\\1 \\1.${ISA}\n")
file(WRITE ${FOLDER}/names.txt ${symbols})

set(number 0)
foreach(object IN LISTS OBJECTS)
  math(EXPR number "${number} + 1")
  execute_process(COMMAND ${OBJCOPY} --redefine-syms=${FOLDER}/names.txt ${object} ${FOLDER}/${number}.o
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()
