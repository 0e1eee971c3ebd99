// The options that are particular to Unreal, and the export of the library.
#ifndef NF_CLI_UNREAL_H
#define NF_CLI_UNREAL_H

#include "command.h"

/// For `shader`.
extern const option unreal_options[];

/// For `shapes`.
extern const option unreal_export_options[];

/// Sets the Unreal options for the chosen target. Fails, saying so, if one does not apply to it.
bool choose_unreal(const request *asked, nf_shader_options *options);

exit_status export_to_unreal(const request *asked);

#endif
