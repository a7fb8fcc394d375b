// Every number is first spelled out in full, so that rounding it is exact.
#include "host/wasm/print.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    MAX_DIGITS = 770 // A double has up to 767, and rounding may add one.
};

typedef struct numeral {
    int count, exponent; ///< The first digit is the lowest, and stands for the base to this power.
    uint8_t digits[MAX_DIGITS];
} numeral;

typedef struct output {
    char *text;
    size_t capacity, length; ///< The length counts on past the capacity.
} output;

/// One conversion, with its argument.
typedef struct conversion {
    char kind, sign;
    bool pads_right, pads_with_zeros;
    int width, precision; ///< A precision that is not given is negative.
    const char *text;     ///< Of `precision` bytes at most. If it is NULL, the rest says what to write.
    numeral number;
    int first, last, unit; ///< The powers of the first digit, the last, and the one before the point.
    bool has_exponent;
} conversion;

static void put(output *out, int character) {
    if (++out->length < out->capacity)
        out->text[out->length - 1] = (char)character;
}

static void set_whole(numeral *number, uint64_t value, unsigned base) {
    number->count = number->exponent = 0;
    for (; value; value /= base)
        number->digits[number->count++] = (uint8_t)(value % base);
}

/// Multiplies the decimal digits from `index` up by `factor`, and adds `carry` there.
static void multiply_add(numeral *number, int index, int factor, int carry) {
    for (; index < number->count; index++, carry /= 10) {
        carry += number->digits[index] * factor;
        number->digits[index] = (uint8_t)(carry % 10);
    }
    if (carry)
        number->digits[number->count++] = (uint8_t)carry;
}

static void set_real(numeral *number, double value) {
    int twos = 0;
    for (; value >= 0x1p64; twos++)
        value /= 2;
    for (; value != floor(value); twos--)
        value *= 2;
    set_whole(number, (uint64_t)value, 10);
    for (; twos > 0; twos--)
        multiply_add(number, 0, 2, 0);
    // A half is five tenths.
    for (number->exponent = twos; twos < 0; twos++)
        multiply_add(number, 0, 5, 0);
}

static int digit_at(const numeral *number, int power) {
    const int index = power - number->exponent;
    return index >= 0 && index < number->count ? number->digits[index] : 0;
}

static int top_power(const numeral *number) {
    return number->count ? number->exponent + number->count - 1 : 0;
}

/// Rounds to the digit at `power`, and a tie to even. The digits below it are left, and mean nothing.
static void round_to(numeral *number, int power) {
    int breaks_tie = digit_at(number, power) & 1;
    for (int lower = number->exponent; lower < power - 1; lower++)
        breaks_tie |= digit_at(number, lower);
    if (digit_at(number, power - 1) + (breaks_tie != 0) > 5)
        multiply_add(number, power - number->exponent, 1, 1);
}

static void take_real(conversion *it, double value) {
    int precision = it->precision < 0 ? 6 : it->precision;
    if (signbit(value))
        it->sign = '-';
    if (!isfinite(value)) {
        it->text = isnan(value) ? "nan" : "inf";
        it->precision = -1;
        it->pads_with_zeros = false;
        return;
    }
    numeral *number = &it->number;
    set_real(number, fabs(value));
    if (it->kind == 'g' && precision)
        precision--;
    round_to(number, (it->kind == 'f' ? 0 : top_power(number)) - precision);
    const int top = top_power(number);
    it->has_exponent = it->kind == 'e' || (it->kind == 'g' && (top < -4 || top > precision));
    it->unit = it->has_exponent ? top : 0;
    it->first = top > it->unit ? top : it->unit;
    it->last = (it->kind == 'f' ? 0 : top) - precision;
    while (it->kind == 'g' && it->last < it->unit && !digit_at(number, it->last))
        it->last++;
}

static void take_whole(conversion *it, uint64_t value, unsigned base) {
    set_whole(&it->number, value, base);
    const int fewest = it->precision < 0 ? 1 : it->precision;
    it->first = (it->number.count > fewest ? it->number.count : fewest) - 1;
    it->pads_with_zeros &= it->precision < 0;
}

static void put_body(output *out, const conversion *it) {
    if (it->text) {
        for (int i = 0; i != it->precision && (it->text[i] || it->kind == 'c'); i++)
            put(out, it->text[i]);
        return;
    }
    for (int power = it->first; power >= it->last; power--) {
        const int digit = digit_at(&it->number, power);
        if (power == it->unit - 1)
            put(out, '.');
        put(out, digit < 10 ? '0' + digit : (it->kind == 'x' ? 'a' : 'A') + digit - 10);
    }
    if (!it->has_exponent)
        return;
    const int exponent = it->unit < 0 ? -it->unit : it->unit;
    put(out, 'e');
    put(out, it->unit < 0 ? '-' : '+');
    for (int place = exponent < 100 ? 10 : 100; place; place /= 10)
        put(out, '0' + exponent / place % 10);
}

static void put_padded(output *out, const conversion *it) {
    output measure = {.length = it->sign != 0};
    if (it->width)
        put_body(&measure, it);
    int padding = it->width - (int)measure.length;
    for (; padding > 0 && !it->pads_right && !it->pads_with_zeros; padding--)
        put(out, ' ');
    if (it->sign)
        put(out, it->sign);
    for (; padding > 0 && !it->pads_right; padding--)
        put(out, '0');
    put_body(out, it);
    for (; padding > 0; padding--)
        put(out, ' ');
}

static int read_count(const char **format, va_list *arguments) {
    if (**format == '*') {
        ++*format;
        return va_arg(*arguments, int);
    }
    int count = 0;
    while (**format >= '0' && **format <= '9')
        count = 10 * count + *(*format)++ - '0';
    return count;
}

/// Reads what comes between a `%` and its letter. Returns whether a whole number would have 64 bits.
static bool read_modifiers(conversion *it, const char **format, va_list *arguments) {
    for (; **format && strchr("-+0 ", **format); ++*format) {
        it->pads_right |= **format == '-';
        it->pads_with_zeros |= **format == '0';
        if (**format == '+' || (**format == ' ' && !it->sign))
            it->sign = **format;
    }
    it->width = read_count(format, arguments);
    if (it->width < 0) {
        it->width = -it->width;
        it->pads_right = true;
    }
    it->precision = -1;
    if (**format == '.') {
        ++*format;
        it->precision = read_count(format, arguments);
    }
    size_t byte_count = 0;
    for (; **format && strchr("ljzt", **format); ++*format)
        byte_count += **format == 'j' ? sizeof(intmax_t) : **format == 'l' ? sizeof(long) : sizeof(size_t);
    return byte_count >= sizeof(uint64_t);
}

/// Writes the conversion after a `%`. Returns where it ends, or NULL if it is unknown.
static const char *convert(output *out, const char *format, va_list *arguments) {
    conversion it = {0};
    const bool is_wide = read_modifiers(&it, &format, arguments);
    char character = '%';
    switch (it.kind = *format) {
    case 's':
        it.text = va_arg(*arguments, const char *);
        it.text = it.text ? it.text : "(null)";
        break;
    case 'c':
    case '%':
        if (it.kind == 'c')
            character = (char)va_arg(*arguments, int);
        it.text = &character;
        it.precision = 1;
        break;
    case 'd':
    case 'i': {
        const int64_t value = is_wide ? va_arg(*arguments, int64_t) : va_arg(*arguments, int);
        if (value < 0)
            it.sign = '-';
        take_whole(&it, value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
        break;
    }
    case 'u':
    case 'x':
    case 'X':
        take_whole(&it, is_wide ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned),
                   it.kind == 'u' ? 10 : 16);
        break;
    case 'e':
    case 'f':
    case 'g':
        take_real(&it, va_arg(*arguments, double));
        break;
    default:
        return NULL;
    }
    put_padded(out, &it);
    return format + 1;
}

int bell_print(char *text, size_t capacity, const char *format, va_list arguments) {
    output out = {.text = text, .capacity = capacity};
    va_list rest;
    va_copy(rest, arguments);
    for (bool is_known = true; *format;) {
        if (*format != '%' || !is_known) {
            put(&out, *format++);
            continue;
        }
        const char *end = convert(&out, format + 1, &rest);
        is_known = end != NULL;
        format = end ? end : format;
    }
    va_end(rest);
    if (capacity)
        text[out.length < capacity ? out.length : capacity - 1] = '\0';
    return (int)out.length;
}
