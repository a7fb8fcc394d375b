// Made from the effects' descriptors by tools/make_parameter_info.c. To rewrite it: make generate
// clang-format off
#include <bellcote/effect.h>

#define AT(member) offsetof(bell_effect_options, member)

static const bell_parameter_info parameters[] = {
    {"wet", 0x1fffff, BELL_PARAMETER_KIND_NUMBER, AT(wet), 0, (float)0, (float)1000, true},
    {"dry", 0x1fffff, BELL_PARAMETER_KIND_NUMBER, AT(dry), 0, (float)0, (float)1000, true},
    {"bypass", 0x1fffff, BELL_PARAMETER_KIND_NUMBER, AT(bypass), 0, (float)0, (float)1, true},
    {"gain", 0x1, BELL_PARAMETER_KIND_NUMBER, AT(gain), 0, (float)-1000, (float)1000, true},
    {"pan", 0x2, BELL_PARAMETER_KIND_NUMBER, AT(pan), 0, (float)-1, (float)1, true},
    {"frequency", 0x3fc, BELL_PARAMETER_KIND_NUMBER, AT(frequency_hz), 0, (float)0, (float)384000, true},
    {"q", 0xfc, BELL_PARAMETER_KIND_NUMBER, AT(q), 0, (float)0, (float)1000, true},
    {"gain_db", 0x380, BELL_PARAMETER_KIND_NUMBER, AT(gain_db), 0, (float)-80, (float)80, true},
    {"time", 0x800, BELL_PARAMETER_KIND_NUMBER, AT(time_seconds), 0, (float)0, (float)180, true},
    {"feedback", 0x800, BELL_PARAMETER_KIND_NUMBER, AT(feedback), 0, (float)-0.999, (float)0.999, true},
    {"amount", 0x2000, BELL_PARAMETER_KIND_NUMBER, AT(amount), 0, (float)0, (float)10000, true},
    {"threshold", 0x104000, BELL_PARAMETER_KIND_NUMBER, AT(threshold_db), 0, (float)-100, (float)0, true},
    {"knee", 0x4000, BELL_PARAMETER_KIND_NUMBER, AT(knee_db), 0, (float)0, (float)40, true},
    {"ratio", 0x4000, BELL_PARAMETER_KIND_NUMBER, AT(ratio), 0, (float)1, (float)100, true},
    {"attack", 0x104000, BELL_PARAMETER_KIND_NUMBER, AT(attack_seconds), 0, (float)0, (float)10, true},
    {"release", 0x10c000, BELL_PARAMETER_KIND_NUMBER, AT(release_seconds), 0, (float)0, (float)10, true},
    {"makeup", 0x4000, BELL_PARAMETER_KIND_NUMBER, AT(makeup), 0, (float)0, (float)1, true},
    {"range", 0x4000, BELL_PARAMETER_KIND_NUMBER, AT(range_db), 0, (float)0, (float)200, true},
    {"ceiling", 0x8000, BELL_PARAMETER_KIND_NUMBER, AT(ceiling_db), 0, (float)-60, (float)24, true},
    {"value_0", 0x80000, BELL_PARAMETER_KIND_NUMBER, AT(values[0]), 0, (float)-1000000000, (float)1000000000, true},
    {"value_1", 0x80000, BELL_PARAMETER_KIND_NUMBER, AT(values[1]), 0, (float)-1000000000, (float)1000000000, true},
    {"value_2", 0x80000, BELL_PARAMETER_KIND_NUMBER, AT(values[2]), 0, (float)-1000000000, (float)1000000000, true},
    {"value_3", 0x80000, BELL_PARAMETER_KIND_NUMBER, AT(values[3]), 0, (float)-1000000000, (float)1000000000, true},
    {"max_time", 0x800, BELL_PARAMETER_KIND_NUMBER, AT(max_time_seconds), 0, (float)0, (float)180, false},
    {"oversampling", 0x3000, BELL_PARAMETER_KIND_NUMBER, AT(oversampling), 0, (float)1, (float)4, false},
    {"lookahead", 0xc000, BELL_PARAMETER_KIND_NUMBER, AT(lookahead_seconds), 0, (float)0, (float)0.1, false},
    {"decay", 0x20000, BELL_PARAMETER_KIND_NUMBER, AT(decay_seconds), 0, (float)0.01, (float)10, false},
    {"pre_delay", 0x60000, BELL_PARAMETER_KIND_NUMBER, AT(pre_delay_seconds), 0, (float)0, (float)1, false},
    {"damping", 0x20000, BELL_PARAMETER_KIND_NUMBER, AT(damping), 0, (float)0, (float)1, false},
    {"length", 0x40000, BELL_PARAMETER_KIND_NUMBER, AT(length_seconds), 0, (float)0.01, (float)30, false},
    {"exponent", 0x40000, BELL_PARAMETER_KIND_NUMBER, AT(exponent), 0, (float)0, (float)100, false},
    {"seed", 0x60000, BELL_PARAMETER_KIND_NUMBER, AT(seed), 0, (float)0, (float)16777216, false},
    {"normalize", 0x10000, BELL_PARAMETER_KIND_FLAG, AT(normalize), 0, (float)0, (float)0, false},
    {"curve", 0x1000, BELL_PARAMETER_KIND_FLOATS, AT(curve), AT(curve_count), (float)2, (float)1048576, false},
    {"numerator", 0x400, BELL_PARAMETER_KIND_DOUBLES, AT(numerator), AT(numerator_count), (float)1, (float)32, false},
    {"denominator", 0x400, BELL_PARAMETER_KIND_DOUBLES, AT(denominator), AT(denominator_count), (float)1, (float)32, false},
    {"response", 0x10000, BELL_PARAMETER_KIND_CLIP, AT(response), 0, (float)0, (float)0, false},
    {"side_chain", 0x184000, BELL_PARAMETER_KIND_BUS, AT(side_chain), 0, (float)0, (float)0, false},
    {"spread", 0x70000, BELL_PARAMETER_KIND_NUMBER, AT(spread), 0, (float)0, (float)1, false},
    {"depth", 0x100000, BELL_PARAMETER_KIND_NUMBER, AT(depth_db), 0, (float)0, (float)120, true},
    {"hold", 0x100000, BELL_PARAMETER_KIND_NUMBER, AT(hold_seconds), 0, (float)0, (float)60, true},
};

const bell_parameter_info *bell_parameter_describe(bell_parameter parameter) {
    return (size_t)parameter < sizeof parameters / sizeof *parameters ? &parameters[parameter] : NULL;
}
