// The command's arguments, streams and Ctrl-C on Windows, and opening a DLL. For most of these the
// test starts itself, with a word that says what to do.
#include "support.h"

#include "base/shared_library.h"
#include "cli/system.h"

#include <stdio.h>
#include <windows.h>

/// Prints its arguments, and then its input.
static int echo(char **words)
{
    for (; *words; words++)
        printf("%s|", *words);
    for (int byte; (byte = getchar()) != EOF;)
        putchar(byte);
    return 0;
}

static int press_ctrl_c(void)
{
    SetConsoleCtrlHandler(NULL, FALSE); // Whatever started the tests may have had it ignored.
    system_hold_interrupts();
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    for (int i = 0; i < 1000 && !system_interrupted(); i++)
        Sleep(10);
    fputs("cleaned up", stdout);
    system_release_interrupts();
    return 0;
}

/// Runs this program in a hidden console of its own, and returns its exit status.
static DWORD run_self(wchar_t *command_line, const char *input, char output[256])
{
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    HANDLE to_child, from_child;
    DWORD count, status;
    assert_true(CreatePipe(&start.hStdInput, &to_child, &inherited, 0));
    assert_true(CreatePipe(&from_child, &start.hStdOutput, &inherited, 0));
    WriteFile(to_child, input, (DWORD)strlen(input), &count, NULL);
    CloseHandle(to_child);
    wchar_t program[MAX_PATH];
    GetModuleFileNameW(NULL, program, MAX_PATH);
    PROCESS_INFORMATION child;
    assert_true(CreateProcessW(program, command_line, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL,
                               NULL, &start, &child));
    CloseHandle(start.hStdOutput);
    assert_int_equal(WaitForSingleObject(child.hProcess, 60000), WAIT_OBJECT_0);
    ReadFile(from_child, output, 255, &count, NULL);
    output[count] = '\0';
    GetExitCodeProcess(child.hProcess, &status);
    return status;
}

static void arguments_are_utf8_and_streams_are_binary(void **state)
{
    (void)state;
    char output[256];
    assert_int_equal(run_self((wchar_t[]){L"test echo \"字 🦊\" é *"}, "a\r\n\x1A\n", output),
                     0);
    assert_string_equal(output, "字 🦊|é|*|a\r\n\x1A\n");
}

static void ctrl_c_waits_for_the_clean_up(void **state)
{
    (void)state;
    char output[256];
    assert_int_equal(run_self((wchar_t[]){L"test interrupt"}, "", output), STATUS_CONTROL_C_EXIT);
    assert_string_equal(output, "cleaned up");
}

static void a_dll_brings_the_functions_that_it_imports(void **state)
{
    (void)state;
    struct {
        NF_FUNCTION_MEMBER(GetDesktopWindow)
        NF_FUNCTION_MEMBER(GetCurrentProcessId)
    } found;
    const char *names[] = {"GetDesktopWindow", "GetCurrentProcessId", NULL};
    assert_true(nf_shared_library_open("user32.dll", names, &found, "", NULL));
    assert_int_equal(found.GetCurrentProcessId(), GetCurrentProcessId());
    names[1] = "nf_absent";
    assert_false(nf_shared_library_open("user32.dll", names, &found, "", NULL));
    assert_false(nf_shared_library_open(NF_LIBRARY_FILE("libabsent", 0), names, &found, "", NULL));
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        char **words = system_start(argv);
        return strcmp(words[1], "echo") == 0 ? echo(words + 2) : press_ctrl_c();
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_are_utf8_and_streams_are_binary),
        cmocka_unit_test(ctrl_c_waits_for_the_clean_up),
        cmocka_unit_test(a_dll_brings_the_functions_that_it_imports),
    };
    return RUN_TESTS(tests);
}
