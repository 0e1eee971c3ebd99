#include "values.h"

#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool refuse_value(argument given, const char *wanted)
{
    return REFUSE("%s needs %s, not '%s'", given.option->name, wanted, given.text);
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/// Returns the end of the number that starts `text`, or NULL.
static const char *scan_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    // strtod also takes hexadecimal, "inf" and "nan".
    size_t decimal = strspn(text, "+-.0123456789eE");
    return end > text && end <= text + decimal && isfinite(*number) ? end : NULL;
}

int scan_numbers(const char *text, double *numbers, int capacity)
{
    text = skip_spaces(text);
    const char *closing = *text == '(' ? ")" : *text == '[' ? "]" : "";
    text += strlen(closing);
    for (int count = 1; count <= capacity; count++) {
        const char *end = scan_number(skip_spaces(text), &numbers[count - 1]);
        if (!end)
            return 0;
        text = skip_spaces(end);
        if (*text == *closing)
            return *skip_spaces(text + strlen(closing)) ? 0 : count;
        if (*text == ',' || *text == 'x' || *text == 'X')
            text++;
        else if (text == end)
            return 0;
    }
    return 0;
}

bool is_whole(double number, int lowest, int highest)
{
    return number >= lowest && number <= highest && number == floor(number);
}

bool read_whole(argument given, int lowest, int highest, int *number)
{
    double value;
    if (scan_numbers(given.text, &value, 1) && is_whole(value, lowest, highest)) {
        *number = (int)value;
        return true;
    }
    char wanted[64];
    snprintf(wanted, sizeof wanted, "a whole number from %d to %d", lowest, highest);
    return refuse_value(given, wanted);
}

bool read_positive(argument given, const char *wanted, double *number)
{
    return (scan_numbers(given.text, number, 1) && *number > 0) || refuse_value(given, wanted);
}

bool read_choice(argument given, int *index)
{
    const char *choice = given.option->value;
    for (*index = 0; *choice; ++*index) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(given.text) && strncasecmp(choice, given.text, length) == 0)
            return true;
        choice += length + (choice[length] == '|');
    }
    return refuse_value(given, given.option->value);
}

bool read_path(argument given, const char **path)
{
    *path = given.text;
    return *given.text || refuse_value(given, "a file name");
}
