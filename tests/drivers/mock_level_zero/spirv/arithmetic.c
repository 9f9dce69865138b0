/* The instructions that work lane by lane. Floats are widened to double, which rounds the basic
 * operations the same. */
#include "module.h"

#include <math.h>
#include <rondo/kernel.h>
#include <spirv/unified1/OpenCL.std.h>

static double real(scope in, uint32_t id, uint32_t lane)
{
    const union {
        uint64_t word;
        float narrow;
        double wide;
    } view = {bits(in, id, lane)};
    return in.ids[id].lane_bytes == sizeof(float) ? view.narrow : view.wide;
}

static uint64_t bits_of(double number, uint32_t bytes)
{
    union {
        uint64_t word;
        float narrow;
        double wide;
    } view = {0};
    if (bytes == sizeof(float)) {
        view.narrow = (float)number;
    } else {
        view.wide = number;
    }
    return view.word;
}

/* The operands, as each type. Only those that an instruction has may be named. */
#define U(n) bits(in, operands[n], lane)
#define S(n) signed_bits(in, operands[n], lane)
#define F(n) real(in, operands[n], lane)
#define REAL(number) bits_of((number), bytes)

static double (*const unary[])(double) = {
    [OpenCLstd_Acos] = acos,   [OpenCLstd_Asin] = asin,     [OpenCLstd_Atan] = atan,
    [OpenCLstd_Ceil] = ceil,   [OpenCLstd_Cos] = cos,       [OpenCLstd_Erfc] = erfc,
    [OpenCLstd_Erf] = erf,     [OpenCLstd_Exp] = exp,       [OpenCLstd_Exp2] = exp2,
    [OpenCLstd_Fabs] = fabs,   [OpenCLstd_Floor] = floor,   [OpenCLstd_Log] = log,
    [OpenCLstd_Log2] = log2,   [OpenCLstd_Rint] = rint,     [OpenCLstd_Round] = round,
    [OpenCLstd_Sin] = sin,     [OpenCLstd_Sqrt] = sqrt,     [OpenCLstd_Tan] = tan,
    [OpenCLstd_Tanh] = tanh,   [OpenCLstd_Trunc] = trunc,   [OpenCLstd_Acosh] = acosh,
    [OpenCLstd_Asinh] = asinh, [OpenCLstd_Atanh] = atanh,   [OpenCLstd_Cbrt] = cbrt,
    [OpenCLstd_Cosh] = cosh,   [OpenCLstd_Expm1] = expm1,   [OpenCLstd_Lgamma] = lgamma,
    [OpenCLstd_Log10] = log10, [OpenCLstd_Log1p] = log1p,   [OpenCLstd_Logb] = logb,
    [OpenCLstd_Sinh] = sinh,   [OpenCLstd_Tgamma] = tgamma,
};

/* clang-format off */
static uint64_t call_library(scope in, uint32_t name, instruction operands, uint32_t lane,
                             uint32_t bytes)
{
    if (name < sizeof unary / sizeof *unary && unary[name]) {
        return REAL(unary[name](F(0)));
    }
    switch (name) {
    case OpenCLstd_Atan2: return REAL(atan2(F(0), F(1)));
    case OpenCLstd_Copysign: return REAL(copysign(F(0), F(1)));
    case OpenCLstd_Fmax: return REAL(fmax(F(0), F(1)));
    case OpenCLstd_Fmin: return REAL(fmin(F(0), F(1)));
    case OpenCLstd_Fmod: return REAL(fmod(F(0), F(1)));
    case OpenCLstd_Pow: return REAL(pow(F(0), F(1)));
    case OpenCLstd_Fdim: return REAL(fdim(F(0), F(1)));
    case OpenCLstd_Hypot: return REAL(hypot(F(0), F(1)));
    case OpenCLstd_Remainder: return REAL(remainder(F(0), F(1)));
    case OpenCLstd_Ldexp: return REAL(ldexp(F(0), (int)S(1)));
    case OpenCLstd_Ilogb: return (uint64_t)ilogb(F(0));
    case OpenCLstd_Nextafter:
        return REAL(bytes == 4 ? nextafterf((float)F(0), (float)F(1)) : nextafter(F(0), F(1)));

    /* The pointers of these five are taken to be to private memory. */
    case OpenCLstd_Frexp: return REAL(frexp(F(0), (int *)U(1)));
    case OpenCLstd_Remquo: return REAL(remquo(F(0), F(1), (int *)U(2)));
    case OpenCLstd_Modf:
        return REAL(bytes == 4 ? modff((float)F(0), (float *)U(1)) : modf(F(0), (double *)U(1)));
    case OpenCLstd_Vload_half: return REAL(rondo_half_to_float(((rondo_half *)U(1))[U(0)]));
    case OpenCLstd_Vstore_half_r:
        return (((rondo_half *)U(2))[U(1)] = rondo_half_from_float((float)F(0))).bits;

    case OpenCLstd_Fma: case OpenCLstd_Mad:
        return REAL(bytes == 4 ? fmaf((float)F(0), (float)F(1), (float)F(2)) : fma(F(0), F(1), F(2)));
    case OpenCLstd_SAbs: return S(0) < 0 ? -U(0) : U(0);
    case OpenCLstd_SMax: return S(0) > S(1) ? U(0) : U(1);
    case OpenCLstd_SMin: return S(0) < S(1) ? U(0) : U(1);
    case OpenCLstd_UMax: return U(0) > U(1) ? U(0) : U(1);
    case OpenCLstd_UMin: return U(0) < U(1) ? U(0) : U(1);
    case OpenCLstd_Popcount: return (uint64_t)__builtin_popcountll(U(0));
    case OpenCLstd_Clz: return 8 * bytes - (U(0) ? 64 - (uint32_t)__builtin_clzll(U(0)) : 0);
    case OpenCLstd_Ctz: return U(0) ? (uint32_t)__builtin_ctzll(U(0)) : 8 * bytes;
    default: not_implemented("library function", name);
    }
}

static uint64_t compute_real(scope in, SpvOp op, instruction operands, uint32_t lane, uint32_t bytes)
{
    switch (op) {
    case SpvOpConvertFToU: return (uint64_t)F(0);
    case SpvOpConvertFToS: return (uint64_t)(int64_t)F(0);
    case SpvOpConvertSToF: return REAL(bytes == 4 ? (float)S(0) : (double)S(0));
    case SpvOpConvertUToF: return REAL(bytes == 4 ? (float)U(0) : (double)U(0));
    case SpvOpFConvert: return REAL(F(0));
    case SpvOpFNegate: return REAL(-F(0));
    case SpvOpFAdd: return REAL(F(0) + F(1));
    case SpvOpFSub: return REAL(F(0) - F(1));
    case SpvOpFMul: case SpvOpVectorTimesScalar: return REAL(F(0) * F(1));
    case SpvOpFDiv: return REAL(F(0) / F(1));
    case SpvOpIsNan: return isnan(F(0)) ? 1U : 0U;
    case SpvOpOrdered: return F(0) <= F(1) || F(0) > F(1);
    case SpvOpUnordered: return !(F(0) <= F(1) || F(0) > F(1));
    case SpvOpFOrdEqual: return F(0) == F(1);
    case SpvOpFUnordEqual: return !(F(0) < F(1) || F(0) > F(1));
    case SpvOpFOrdNotEqual: return F(0) < F(1) || F(0) > F(1);
    case SpvOpFUnordNotEqual: return F(0) != F(1);
    case SpvOpFOrdLessThan: return F(0) < F(1);
    case SpvOpFUnordLessThan: return !(F(0) >= F(1));
    case SpvOpFOrdGreaterThan: return F(0) > F(1);
    case SpvOpFUnordGreaterThan: return !(F(0) <= F(1));
    case SpvOpFOrdLessThanEqual: return F(0) <= F(1);
    case SpvOpFUnordLessThanEqual: return !(F(0) > F(1));
    case SpvOpFOrdGreaterThanEqual: return F(0) >= F(1);
    case SpvOpFUnordGreaterThanEqual: return !(F(0) < F(1));
    case SpvOpExtInst: return call_library(in, operands[1], operands + 2, lane, bytes);
    default: not_implemented("opcode", op);
    }
}

/* As on a GPU, dividing by zero gives some value and no trap. */
static uint64_t compute_lane(scope in, SpvOp op, instruction operands, uint32_t lane, uint32_t bytes)
{
    switch (op) {
    case SpvOpUConvert: case SpvOpConvertPtrToU: case SpvOpConvertUToPtr: return U(0);
    case SpvOpSConvert: return (uint64_t)S(0);
    case SpvOpSNegate: return -U(0);
    case SpvOpIAdd: return U(0) + U(1);
    case SpvOpISub: return U(0) - U(1);
    case SpvOpIMul: return U(0) * U(1);
    case SpvOpUDiv: return U(1) ? U(0) / U(1) : 0;
    case SpvOpUMod: return U(1) ? U(0) % U(1) : 0;
    case SpvOpSDiv: return S(1) == 0 || S(1) == -1 ? -U(0) : (uint64_t)(S(0) / S(1));
    case SpvOpSRem: return S(1) == 0 || S(1) == -1 ? 0 : (uint64_t)(S(0) % S(1));
    case SpvOpShiftLeftLogical: return U(0) << U(1) % 64;
    case SpvOpShiftRightLogical: return U(0) >> U(1) % 64;
    case SpvOpShiftRightArithmetic: return (uint64_t)(S(0) >> U(1) % 64);
    case SpvOpBitwiseAnd: case SpvOpLogicalAnd: return U(0) & U(1);
    case SpvOpBitwiseOr: case SpvOpLogicalOr: return U(0) | U(1);
    case SpvOpBitwiseXor: return U(0) ^ U(1);
    case SpvOpNot: return ~U(0);
    case SpvOpBitCount: return (uint64_t)__builtin_popcountll(U(0));
    case SpvOpLogicalNot: return !U(0);
    case SpvOpIEqual: case SpvOpLogicalEqual: return U(0) == U(1);
    case SpvOpINotEqual: case SpvOpLogicalNotEqual: return U(0) != U(1);
    case SpvOpULessThan: return U(0) < U(1);
    case SpvOpULessThanEqual: return U(0) <= U(1);
    case SpvOpUGreaterThan: return U(0) > U(1);
    case SpvOpUGreaterThanEqual: return U(0) >= U(1);
    case SpvOpSLessThan: return S(0) < S(1);
    case SpvOpSLessThanEqual: return S(0) <= S(1);
    case SpvOpSGreaterThan: return S(0) > S(1);
    case SpvOpSGreaterThanEqual: return S(0) >= S(1);
    case SpvOpSelect: return U(0) ? U(1) : U(2);
    case SpvOpVectorExtractDynamic:
        return bits(in, operands[0], (uint32_t)(U(1) % in.ids[operands[0]].lanes));
    case SpvOpVectorInsertDynamic: return lane == U(2) ? U(1) : U(0);
    case SpvOpVectorShuffle: {
        const uint32_t pick = operands[2 + lane] == UINT32_MAX ? 0 : operands[2 + lane];
        const uint32_t first = in.ids[operands[0]].lanes;
        return pick < first ? bits(in, operands[0], pick) : bits(in, operands[1], pick - first);
    }
    default: return compute_real(in, op, operands, lane, bytes);
    }
}
/* clang-format on */

void compute(scope in, instruction words)
{
    if (opcode(words) == SpvOpExtInst && !in.ids[words[2]].lanes) { /* it has no result */
        call_library(in, words[4], words + 5, 0, 0);
        return;
    }
    if (length(words) < 4 || !in.ids[words[2]].lanes) {
        not_implemented("opcode", opcode(words));
    }
    const definition *result = &in.ids[words[2]];
    for (uint32_t lane = 0; lane < result->lanes; lane++) {
        set_bits(in, words[2], lane,
                 compute_lane(in, opcode(words), words + 3, lane, result->lane_bytes));
    }
}
