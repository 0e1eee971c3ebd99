// Writing the text that Unreal's material editor pastes.
#ifndef NF_EMIT_UNREAL_CLIPBOARD_H
#define NF_EMIT_UNREAL_CLIPBOARD_H

#include "emit/code.h"
#include "emit/unreal_layout.h"

#include <nearfield/unreal.h>

bool nf_ue_check_version(nf_unreal_version version, nf_error *error);

void nf_ue_write_clipboard(const ue_layout *layout, nf_unreal_version version, nf_chars *text);

#endif
