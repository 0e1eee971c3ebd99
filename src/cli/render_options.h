// The options of nearfield render.
#ifndef NF_CLI_RENDER_OPTIONS_H
#define NF_CLI_RENDER_OPTIONS_H

#include "command.h"

extern const option picture_options[], paint_options[], shot_options[], animation_options[];

/// The readers of --frames and --fps, which bake has too.
bool read_frames(request *asked, argument given);
bool read_rate(request *asked, argument given);

/// Fails, saying so, if an option is for pictures of the other dimension.
bool check_picture_dimension(const request *asked, const nf_field *shown);

#endif
