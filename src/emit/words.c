// From each language's specification: its keywords, reserved words and built-in functions.
#include "emit/words.h"

const char nf_glsl_words[] =
    " acosh active asinh atanh atomic_uint attribute buffer centroid coherent common dFdx dFdy"
    " degrees determinant equal external faceforward filter fixed flat floatBitsToInt"
    " floatBitsToUint fma frexp greaterThan greaterThanEqual highp imageBuffer imageCube input"
    " intBitsToFloat interface invariant inverse inversesqrt isamplerBuffer isamplerCube isinf"
    " isnan layout ldexp lessThan lessThanEqual lowp matrixCompMult mediump mod modf noinline"
    " noise1 noise2 noise3 noise4 noperspective not notEqual outerProduct output packed partition"
    " patch precise precision radians readonly reflect refract resource restrict roundEven"
    " row_major sample sampler samplerBuffer samplerCube samplerCubeArray samplerCubeShadow shared"
    " smooth subroutine superp texelFetch textureGrad textureLod textureOffset textureProj"
    " textureSize transpose uintBitsToFloat usamplerBuffer usamplerCube varying writeonly ";

const char nf_hlsl_words[] =
    " AppendStructuredBuffer BlendState Buffer ByteAddressBuffer CompileShader ComputeShader"
    " ConstantBuffer ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader"
    " GeometryShader Hullshader InputPatch LineStream NULL OutputPatch PixelShader PointStream"
    " RWBuffer RWByteAddressBuffer RWStructuredBuffer RWTexture1D RWTexture2D RWTexture3D"
    " RasterizerState RenderTargetView SamplerComparisonState SamplerState StructuredBuffer"
    " Texture TextureCube TextureCubeArray TriangleStream VertexShader abort and asfloat asint"
    " asm_fragment asuint catch cbuffer centroid clip column_major compile compile_fragment"
    " const_cast ddx ddy degrees delete determinant dst dword dynamic_cast explicit export"
    " faceforward fixed fma fmod frac frexp friend fxgroup globallycoherent groupshared indices"
    " interface isfinite isinf isnan ldexp lerp line lineadj linear lit log10 mad matrix modf mul"
    " mutable new nointerpolation noise noperspective or packoffset pass payload pixelfragment"
    " pixelshader point precise primitives protected radians rcp real reflect refract"
    " reinterpret_cast row_major rsqrt sample sampler samplerCUBE sampler_state shared sincos"
    " snorm stateblock stateblock_state static_cast string tbuffer technique technique10"
    " technique11 throw transpose triangle triangleadj try typename unorm vector vertexfragment"
    " vertexshader vertices virtual ";

const char nf_wgsl_words[] =
    " NULL Self abstract active alias alignas alignof array as asm_fragment async atomic attribute"
    " await become binding_array bitcast catch co_await co_return co_yield coherent column_major"
    " common compile compile_fragment concept const_assert const_cast consteval constexpr"
    " constinit continuing crate debugger decltype delete demote demote_to_helper diagnostic"
    " dynamic_cast enable explicit export extends external fallthrough filter final finally fn"
    " friend from function fxgroup get groupshared highp impl implements import instanceof"
    " interface inverseSqrt layout let loop lowp macro macro_rules match mediump meta mod module"
    " move mut mutable new nil noexcept noinline nointerpolation non_coherent noncoherent"
    " noperspective null nullptr of override package packoffset partition pass patch pixelfragment"
    " precise precision premerge priv protected ptr pub readonly ref regardless reinterpret_cast"
    " require requires resource restrict sampler sampler_comparison self set shared smooth snorm"
    " static_assert static_cast std storage subroutine super target textureSampleLevel texture_2d"
    " texture_3d thread_local throw trait try type typeid typename typeof unless unorm unsafe"
    " unsized use var varying virtual wgsl where with workgroup writeonly yield ";

/// With those of C++, from which the code may be used too.
const char nf_c_words[] =
    " _Alignas _Alignof _Atomic _Bool _Complex _Generic _Noreturn _Static_assert _Thread_local"
    " acosf alignas alignof and asinf atan2f atanf catch ceilf complex concept constexpr cosf"
    " coshf decltype delete errno exp2f expf explicit export fabsf far floorf fmaxf fminf fmodf"
    " friend linux log2f logf math_errhandling mutable near new noexcept not nullptr or powf"
    " protected requires restrict rintf roundf sinf sinhf sqrtf static_assert tanf tanhf"
    " thread_local throw time truncf try typeid typename typeof unix virtual xor ";

const char nf_opencl_words[] =
    " complex constant fabs fmax fmin generic global imaginary kernel local pipe quad read_only"
    " read_write restrict rint rsqrt uchar ulong ushort vload2 vload3 vload4 write_only ";
