// The words that languages and engines reserve, beyond those that all do. Each is between spaces.
#ifndef NF_EMIT_WORDS_H
#define NF_EMIT_WORDS_H

extern const char nf_glsl_words[], nf_hlsl_words[], nf_wgsl_words[], nf_c_words[],
    nf_opencl_words[];

#endif
