// nearfield bake, with several inputs on one grid and a pattern for their outputs' names.
#ifndef NF_CLI_BAKE_SET_H
#define NF_CLI_BAKE_SET_H

#include "command.h"

#define NAME_MARK "{name}"

/// Unless it is a batch: whether there are several inputs, or an output named after its input.
bool is_set(const request *asked);

exit_status bake_set(const request *asked);

#endif
