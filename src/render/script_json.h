// JSON that can stand within a page's script element: it is ASCII, and has no markup.
// Each function that takes a `key` puts a member and a comma. nf_json_close drops the last comma.
#ifndef NF_RENDER_SCRIPT_JSON_H
#define NF_RENDER_SCRIPT_JSON_H

#include "emit/code.h"

/// Starts an object with '{' or an array with '['. Within an array, and at the top, a key is NULL.
void nf_json_open(nf_chars *text, const char *key, char bracket);
void nf_json_close(nf_chars *text, char bracket);

/// Closes the outermost object.
void nf_json_finish(nf_chars *text);

/// A byte that is not UTF-8 becomes the lone surrogate U+DC00 plus its value, as in Python.
void nf_json_put_string(nf_chars *text, const char *key, const char *string);
void nf_json_put_base64(nf_chars *text, const char *key, const void *data, size_t size);
void nf_json_put_truth(nf_chars *text, const char *key, bool truth);

/// To a float's precision, which is what a shader gets.
void nf_json_put_number(nf_chars *text, const char *key, double number);
void nf_json_put_numbers(nf_chars *text, const char *key, const double *numbers, int count);

#endif
