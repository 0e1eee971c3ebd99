#include "support.h"

nf_host test_host;
