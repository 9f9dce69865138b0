#include "settings.h"

#include "app.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn static void show_help(const char *program, const setting settings[], size_t count)
{
    printf("usage: [RONDO_DEVICE=SELECTOR] %s [--small] [--NAME VALUE]...\n\n", program);
    printf("  %-14s%s\n", "--small", "sizes for tests and for `rondo explore`, and no timing");
    for (const setting *s = settings; s < settings + count; s++) {
        printf("  %-14s%s", s->name, s->meaning);
        if (s->number) {
            printf(" (%u; from %u to %u", s->usual, s->least, s->most);
            printf(s->multiple_of > 1 ? ", a multiple of %u)" : ")", s->multiple_of);
        }
        putchar('\n');
    }
    exit(EXIT_SUCCESS);
}

static void assign(const setting *s, const char *text)
{
    if (!text) {
        refuse("%s needs a value", s->name);
    }
    if (!s->number) {
        *s->file = text;
        return;
    }
    char *end = NULL;
    const unsigned long number = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || number < s->least || number > s->most) {
        refuse("%s is \"%s\"; give a whole number from %u to %u", s->name, text, s->least, s->most);
    }
    if (number % s->multiple_of != 0) {
        refuse("%s is %lu; give a multiple of %u", s->name, number, s->multiple_of);
    }
    *s->number = (uint32_t)number;
}

static const setting *find(const char *name, const setting settings[], size_t count)
{
    for (const setting *s = settings; s < settings + count; s++) {
        if (strcmp(name, s->name) == 0) {
            return s;
        }
    }
    refuse("no setting is named \"%s\"; --help lists them", name);
}

void read_settings(int argc, char **argv, const setting settings[], size_t count)
{
    bool small = false;
    for (int i = 1; i < argc; i++) {
        small |= strcmp(argv[i], "--small") == 0;
    }
    for (const setting *s = settings; s < settings + count; s++) {
        if (s->number) {
            *s->number = small ? s->small : s->usual;
        }
    }
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            show_help(argv[0], settings, count);
        } else if (strcmp(argv[i], "--small") != 0) {
            assign(find(argv[i], settings, count), argv[i + 1]);
            i++;
        }
    }
}
