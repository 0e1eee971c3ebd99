// Telling from a receipt's text whether an output is up to date.
//
// The text is a word for each file: its role, then its size, its status and the hash of its bytes,
// each as 16 hexadecimal digits, then its name with %XX for awkward bytes. The output comes first.
// Names start from the input's or the output's folder, so that either can be moved.
#ifndef NF_IO_RECEIPT_H
#define NF_IO_RECEIPT_H

#include "io/dictionary.h"
#include "io/folder_cache.h"
#include "io/text.h"

/// Serves any number of receipts.
typedef struct nf_auditor {
    nf_folder_cache *folders;
    bool renewed; ///< Some receipt's text has been changed.
} nf_auditor;

/// Whether every file is as the receipt says. A file that was only touched or copied is, and its
/// status is renewed in `receipt` so that it need not be read again.
bool nf_receipt_holds(nf_auditor *auditor, char *receipt, const char *input, const char *output);

/// Whether the text is a receipt for an output of this name.
bool nf_receipt_is_for(const char *receipt, const char *output);

/// Adds a name as one word of ASCII, which nf_path_decode turns back.
void nf_add_escaped(nf_buffer *text, const char *name);

#endif
