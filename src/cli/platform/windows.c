// system.h on Windows.
#include "../system.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include <shellapi.h>

static UINT console_code_page;

static void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(console_code_page);
}

static atomic_bool is_holding, is_interrupted;

/// Runs on a thread of its own. Returning FALSE ends the process.
static BOOL WINAPI on_interrupt(DWORD event)
{
    if (!atomic_load(&is_holding)) {
        SetConsoleOutputCP(console_code_page);
        return FALSE;
    }
    atomic_store(&is_interrupted, true);
    // After any event but a key, Windows ends the process as soon as this returns.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

/// They last as long as the process.
static char **words_in_utf8(void)
{
    int count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **words = wide ? calloc((size_t)count + 1, sizeof *words) : NULL;
    for (int i = 0; words && i < count; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        words[i] = malloc((size_t)size);
        if (!words[i])
            return NULL;
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, words[i], size, NULL, NULL);
    }
    LocalFree(wide);
    return words;
}

char **system_start(char **words)
{
    (void)words; // They are in the system's code page, which lacks most letters.
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    // A console garbles a character that comes in several writes.
    setvbuf(stdout, NULL, _IOFBF, 1 << 16);
    console_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
    return words_in_utf8();
}

bool system_has_terminal(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void system_hold_interrupts(void)
{
    atomic_store(&is_holding, true);
}

bool system_interrupted(void)
{
    return atomic_load(&is_interrupted);
}

void system_release_interrupts(void)
{
    atomic_store(&is_holding, false);
    // By this status, cmd knows to offer to stop its script.
    if (system_interrupted())
        exit((int)STATUS_CONTROL_C_EXIT);
}

void system_wait(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}

bool system_open(const char *path)
{
    wchar_t wide[4096];
    // ShellExecute is the desktop's way to open a file, and reads no command line.
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, sizeof wide / sizeof *wide) &&
           (INT_PTR)ShellExecuteW(NULL, L"open", wide, NULL, NULL, SW_SHOWNORMAL) > 32;
}
