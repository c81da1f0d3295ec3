# Writes weft_build.inc: a string literal of VERSION and a hash of the files that sources.txt lists.

file(STRINGS sources.txt sources ENCODING UTF-8)
string(REPLACE "\\;" ";" sources "${sources}")
set(hashes "")
foreach(source IN LISTS sources)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 12 hash)
file(CONFIGURE OUTPUT weft_build.inc CONTENT "\"${VERSION}+${hash}\"\n") # only if it differs
