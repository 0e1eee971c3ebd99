// info --devices: what can compute on this machine.
#ifndef NF_CLI_DEVICES_H
#define NF_CLI_DEVICES_H

#include "job.h"

exit_status show_devices(job *work);

#endif
