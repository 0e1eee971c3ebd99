// nearfield info, for a font.
#ifndef NF_CLI_FONT_INFO_H
#define NF_CLI_FONT_INFO_H

#include "job.h"

exit_status show_font(job *work);

#endif
