// Formulas as INPUT: their options, and text from the command line or standard input.
#ifndef NF_CLI_FORMULA_H
#define NF_CLI_FORMULA_H

#include "job.h"

extern const option formula_options[];

/// For an INPUT that is no formula. Fails, saying so, if --entry or --set was given.
bool require_no_formula_options(const request *asked);

/// A call on the point, such as sd_heart(p), that is not the name of a file.
bool is_expression(const char *text);

/// Returns the text, with a NUL after it, to be freed. Or NULL, after saying why not.
char *read_standard_input(size_t *length);

/// Sets `field` from INPUT, which may be a file of any kind or a formula's text, or says why not.
exit_status load_input(job *work, nf_load_options options);

#endif
