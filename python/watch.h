// What the Python package needs of C besides the library: callbacks for nf_host that leave the
// interpreter alone on all threads but the caller's, and on that one for most of the time.
#ifndef NF_PYTHON_WATCH_H
#define NF_PYTHON_WATCH_H

#include <nearfield/host.h>

/// Gets the share of the job that is done. Returns true to cancel it.
typedef bool nf_poll_fn(double fraction);

/// Starts watching the calls that this thread makes. `poll` runs about 20 times a second in them.
NF_API void nf_python_watch(nf_poll_fn *poll);

/// A host that serves whichever call is being watched, so an object may keep it for good.
NF_API nf_host nf_python_host(void);

#endif
