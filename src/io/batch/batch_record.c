#include "io/batch/batch_record.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/utf8.h"
#include "base/xxh64.h"
#include "io/platform/platform.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NUMBER_BYTES = 17,  ///< 16 hexadecimal digits and a space.
    FORMAT_VERSION = 1, ///< Seeds the checksums, so that lines of another format are ignored.
    RETRY_MILLISECONDS = 20,
};

/// For characters of two bytes, whose small forms have two as well.
static uint32_t small_letter(uint32_t code)
{
    if ((code >= 0xC0 && code <= 0xDE && code != 0xD7) || (code >= 0x391 && code <= 0x3AB) ||
        (code >= 0x410 && code <= 0x42F))
        return code + 0x20;
    if (code >= 0x400 && code <= 0x40F)
        return code + 0x50;
    if ((code >= 0x139 && code <= 0x148) || (code >= 0x179 && code <= 0x17E))
        return code + code % 2;
    return code >= 0x100 && code <= 0x177 ? code | 1 : code;
}

nf_path nf_fold_case(const char *path)
{
    nf_path folded;
    size_t length = strnlen(path, sizeof folded.text - 1);
    for (size_t i = 0; i < length; i++) {
        uint32_t code;
        folded.text[i] = (char)nf_lower_case(path[i]);
        if (nf_utf8_read(path + i, length - i, &code) == 2) {
            folded.text[i++] = (char)(0xC0 | small_letter(code) >> 6);
            folded.text[i] = (char)(0x80 | (small_letter(code) & 0x3F));
        }
    }
    folded.text[length] = '\0';
    return folded;
}

static void keep_entry(nf_dictionary *entries, nf_record_entry entry)
{
    nf_record_entry *kept = nf_arena_take(entries->arena, 1, sizeof *kept);
    if (!kept || !entry.receipt) {
        entries->failed = true;
        return;
    }
    *kept = entry;
    nf_dictionary_set(entries, nf_fold_case(entry.output).text, kept);
}

/// Cuts the next word off `rest`, and decodes it where it lies. NULL if there is none.
static const char *take_path(char **rest)
{
    char *word = *rest, *end = strchr(word, ' ');
    nf_path decoded;
    if (!end)
        return NULL;
    *end = '\0';
    *rest = end + 1;
    if (!nf_path_decode(word, &decoded, NULL))
        return NULL;
    return memcpy(word, decoded.text, strlen(decoded.text) + 1);
}

static void read_line(nf_dictionary *entries, char *line)
{
    size_t length = strlen(line), head = (size_t)2 * NUMBER_BYTES;
    if (length < head || strtoull(line, NULL, 16) !=
                             nf_xxh64(line + NUMBER_BYTES, length - NUMBER_BYTES, FORMAT_VERSION))
        return;
    nf_record_entry entry = {.recipe = strtoull(line + NUMBER_BYTES, NULL, 16),
                             .receipt = line + head};
    entry.output = take_path(&entry.receipt);
    entry.source = take_path(&entry.receipt);
    if (entry.output && entry.source)
        keep_entry(entries, entry);
}

/// Counts the lines, of which a last one without its end is none.
static bool read_lines(const nf_input *input, nf_dictionary *entries, size_t *count)
{
    char *text = nf_arena_take(entries->arena, input->size + 1, 1);
    entries->failed |= !text;
    if (!text || !nf_input_read(input, 0, text, input->size, entries->arena->error))
        return false;
    char *end = text + input->size;
    for (char *stop; (stop = memchr(text, '\n', (size_t)(end - text))); text = stop + 1) {
        *stop = '\0';
        read_line(entries, text);
        ++*count;
    }
    *count += text < end;
    return !entries->failed;
}

bool nf_record_read(const char *path, nf_dictionary *entries)
{
    nf_input input;
    if (!nf_input_open(&input, path, NULL))
        return true;
    read_lines(&input, entries, &(size_t){0});
    nf_input_close(&input);
    return !entries->failed;
}

static bool wait_for_file(nf_output *file, const nf_batch_options *options, nf_error *error)
{
    for (bool is_first = true;; is_first = false) {
        file->descriptor = nf_os_open_alone(file->path.text, true);
        if (file->descriptor >= 0)
            return true;
        if (errno != EBUSY)
            return nf_output_fail(file, error);
        if (is_first && options->on_wait)
            options->on_wait(options->host.user);
        if (!nf_host_continues(&options->host, error))
            return false;
        nf_os_pause(RETRY_MILLISECONDS);
    }
}

bool nf_record_open(nf_record *record, const char *folder, const nf_batch_options *options,
                    nf_arena *store)
{
    *record = (nf_record){.entries = {.arena = store},
                          .file = {.descriptor = -1},
                          .unwritten = {.allocator = &store->allocator}};
    nf_output *file = &record->file;
    if (!nf_path_append(folder, NF_BATCH_RECORD, &file->path, store->error) ||
        !wait_for_file(file, options, store->error))
        return false;
    nf_file_status status;
    if (!nf_os_status_of(file->descriptor, &status))
        return nf_output_fail(file, store->error);
    file->size = status.size;
    size_t lines = 0;
    if (!read_lines(&(nf_input){file->descriptor, status.size}, &record->entries, &lines))
        return false;
    record->is_untidy = lines != (size_t)record->entries.pairs.count;
    if (record->is_untidy) // The last line may be cut short.
        nf_buffer_add_text(&record->unwritten, "\n");
    return true;
}

nf_record_entry *nf_record_find(const nf_record *record, const char *output)
{
    return nf_dictionary_get(&record->entries, nf_fold_case(output).text);
}

static void add_line(nf_buffer *text, const nf_record_entry *entry)
{
    size_t start = text->size;
    char number[NUMBER_BYTES + 1];
    snprintf(number, sizeof number, "%016" PRIx64 " ", entry->recipe);
    nf_buffer_add_text(text, number); // Holds the checksum's place.
    nf_buffer_add_text(text, number);
    nf_add_escaped(text, entry->output);
    nf_buffer_add_text(text, " ");
    nf_add_escaped(text, entry->source);
    nf_buffer_add_text(text, " ");
    nf_buffer_add_text(text, entry->receipt);
    if (text->failed)
        return;
    char *line = text->data + start;
    snprintf(number, sizeof number, "%016" PRIx64 " ",
             nf_xxh64(line + NUMBER_BYTES, text->size - start - NUMBER_BYTES, FORMAT_VERSION));
    memcpy(line, number, NUMBER_BYTES);
    nf_buffer_add_text(text, "\n");
}

void nf_record_add(nf_record *record, nf_record_entry entry, const char *receipt)
{
    entry.receipt = nf_join_strings(record->entries.arena, receipt, "");
    keep_entry(&record->entries, entry);
    if (entry.receipt)
        add_line(&record->unwritten, &entry);
    record->is_untidy = true;
}

bool nf_record_flush(nf_record *record, nf_error *error)
{
    if (record->entries.failed)
        return NF_FAIL(error, NF_ERROR_MEMORY, "out of memory");
    return nf_buffer_flush(&record->unwritten, &record->file, error);
}

static bool is_worth_keeping(const nf_record *record, const nf_record_entry *entry)
{
    nf_path output;
    return *entry->receipt ||
           (nf_path_beside(record->file.path.text, entry->output, &output, NULL) &&
            nf_file_exists(output.text));
}

/// A rename would leave the lock on the old file. So the entries go to the end and then to the
/// start, and one of the two copies is whole at every moment.
static void tidy(nf_record *record)
{
    nf_buffer *text = &record->unwritten;
    nf_output *file = &record->file;
    if (!nf_record_flush(record, NULL))
        return;
    for (int i = 0; i < record->entries.pairs.count; i++) {
        const nf_record_entry *entry = record->entries.pairs.items[i].value;
        if (entry && is_worth_keeping(record, entry))
            add_line(text, entry);
    }
    if (!text->failed && nf_output_append(file, text->data, text->size, NULL) &&
        nf_output_patch(file, 0, text->data, text->size, NULL))
        nf_os_truncate(file->descriptor, text->size);
}

void nf_record_close(nf_record *record)
{
    if (record->is_untidy)
        tidy(record);
    if (record->file.descriptor >= 0)
        nf_os_close_alone(record->file.descriptor);
    nf_buffer_free(&record->unwritten);
}
