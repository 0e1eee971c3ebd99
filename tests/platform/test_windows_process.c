// Worker processes and helper threads. The test starts itself, with a word that says what to do.
#include "support.h"

#include "cli/process.h"
#include "cli/system.h"

#include <stdatomic.h>

/// Prints its arguments on one stream, and then its input on the other.
static int echo(char **words)
{
    for (; *words; words++)
        fprintf(stderr, "%s|", *words);
    fflush(stderr);
    for (char byte; parent_receive(&byte, 1);)
        putchar(byte);
    return parent_has_sent() ? 7 : 0;
}

/// Returns how many bytes came.
static size_t read_to_end(process *child, char *text, size_t capacity)
{
    size_t size = 0;
    for (int count = 0; count != PROCESS_ENDED;) {
        size += (size_t)count;
        assert_true(size + 1000 < capacity);
        process_await(&child, 1, 60000);
        count = process_read(child, text + size, 1000);
    }
    text[size] = '\0';
    return size;
}

static void words_and_bytes_arrive_unchanged(void **state)
{
    (void)state;
    static char sent[10000], text[2 * sizeof sent];
    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = (char)(i % 251);
    process *child = process_start(
        (char *[]){"echo", "--match=字 *", "", "say \"a\\\"b", "C:\\a b\\", "\\\\host", NULL});
    assert_non_null(child);
    process_send(child, sent, sizeof sent);
    process_hang_up(child);
    const char words[] = "--match=字 *||say \"a\\\"b|C:\\a b\\|\\\\host|";
    assert_int_equal(read_to_end(child, text, sizeof text), strlen(words) + sizeof sent);
    assert_memory_equal(text, words, strlen(words));
    assert_memory_equal(text + strlen(words), sent, sizeof sent);
    assert_string_equal(process_finish(child).text, "exit status 0x7");
}

static void one_that_waits_can_be_killed(void **state)
{
    (void)state;
    char text[2000];
    process *child = process_start((char *[]){"echo", NULL});
    assert_int_equal(process_read(child, text, 1), 0);
    process_kill(child);
    assert_int_equal(read_to_end(child, text, sizeof text), 0);
    process_send(child, "late", 4);
    assert_string_equal(process_finish(child).text, "exit status 0x1");
}

static atomic_int runs;

static void count_run(void)
{
    runs++;
}

static void helpers_run(void **state)
{
    (void)state;
    helper *first = helper_start(count_run), *second = helper_start(count_run);
    helper_join(first);
    helper_join(second);
    assert_int_equal(runs, 2);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return echo(system_start(argv) + 2);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_and_bytes_arrive_unchanged),
        cmocka_unit_test(one_that_waits_can_be_killed),
        cmocka_unit_test(helpers_run),
    };
    return RUN_TESTS(tests);
}
