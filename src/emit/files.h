// The texts that build.cmake compiles in.
#ifndef NF_EMIT_FILES_H
#define NF_EMIT_FILES_H

#include "base/embedded.h"

extern const nf_embedded nf_emit_files[];

#endif
