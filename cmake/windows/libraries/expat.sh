# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use expat
printf '#define %s\n' 'BYTEORDER 1234' 'XML_CONTEXT_BYTES 1024' XML_{DTD,GE,NS}' 1' >expat_config.h
compile -Os -DXML_STATIC -I"$PWD" -- "$source"/expat/lib/{xmlparse,xmlrole,xmltok}.c
archive expat
headers . "$source"/expat/lib/{expat,expat_external}.h
describe expat 2.5.0 -lexpat "" -DXML_STATIC
