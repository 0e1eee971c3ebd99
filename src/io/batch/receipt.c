#include "io/batch/receipt.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/xxh64.h"
#include "io/platform/platform.h"
#include "io/volume/volume.h"

#include <nearfield/batch.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DIGITS = 16, NAME_AT = 1 + 3 * DIGITS };

typedef enum file_role {
    ROLE_READ = '<', ///< Without a name: the input itself.
    ROLE_WRITTEN = '>',
    ROLE_SETTINGS = '?', ///< Written, but an engine's editor changes it, so it need only exist.
} file_role;

/// All zeros for a file that is missing.
typedef struct stamp {
    uint64_t size;
    uint64_t status; ///< A hash of its times and its number on the disk.
    uint64_t hash;
} stamp;

struct nf_receipt {
    nf_allocator allocator;
    nf_error fault;
    nf_arena store;
    nf_dictionary noted;
    nf_buffer read, text;
    nf_path input;
};

/// Without its hash.
static stamp glance_at(const char *path)
{
    nf_file_status status;
    if (!nf_os_status(path, &status) || status.kind != NF_KIND_FILE)
        return (stamp){0};
    uint64_t facts[] = {status.modified, status.changed, status.number};
    return (stamp){.size = status.size, .status = nf_xxh64(facts, sizeof facts, 0) | 1};
}

/// 0 if the file is empty or cannot be read.
static uint64_t hash_file(const char *path)
{
    nf_input input;
    if (!nf_input_open(&input, path, NULL))
        return 0;
    char block[1 << 15];
    uint64_t hash = 0;
    bool readable = true;
    for (uint64_t at = 0; readable && at < input.size; at += sizeof block) {
        size_t size = input.size - at < sizeof block ? (size_t)(input.size - at) : sizeof block;
        readable = nf_input_read(&input, at, block, size, NULL);
        hash = readable ? nf_xxh64(block, size, hash) : 0;
    }
    nf_input_close(&input);
    return hash;
}

static stamp stamp_of(const char *path)
{
    stamp found = glance_at(path);
    found.hash = found.size ? hash_file(path) : 0;
    return found;
}

void nf_add_escaped(nf_buffer *text, const char *name)
{
    for (; *name; name++) {
        unsigned char byte = (unsigned char)*name;
        char code[4] = {*name};
        if (byte <= ' ' || byte > '~' || byte == '%')
            snprintf(code, sizeof code, "%%%02X", byte);
        nf_buffer_add_text(text, code);
    }
}

static void print_stamp(char head[NAME_AT + 1], file_role role, stamp file)
{
    snprintf(head, NAME_AT + 1, "%c%016" PRIx64 "%016" PRIx64 "%016" PRIx64, (char)role, file.size,
             file.status, file.hash);
}

static void add_word(nf_buffer *text, file_role role, stamp file, const char *name)
{
    char head[NAME_AT + 1];
    print_stamp(head, role, file);
    nf_buffer_add_text(text, head);
    nf_add_escaped(text, name);
    nf_buffer_add_text(text, " ");
}

/// The loaders spell each path from the input's folder, unless a file gives it in full.
static const char *name_from_input(const nf_receipt *receipt, const char *path)
{
    const char *input = receipt->input.text;
    size_t folder = (size_t)(nf_path_name(input) - input);
    if (strcmp(path, input) == 0)
        return "";
    return strncmp(path, input, folder) == 0 ? path + folder + (folder && path[folder] == '/')
                                             : path;
}

static void note_one(nf_receipt *receipt, const char *path)
{
    nf_os_lock();
    bool is_new = nf_dictionary_add(&receipt->noted, path);
    nf_os_unlock();
    if (!is_new)
        return;
    stamp file = stamp_of(path);
    nf_os_lock();
    add_word(&receipt->read, ROLE_READ, file, name_from_input(receipt, path));
    nf_os_unlock();
}

void nf_receipt_note(nf_receipt *receipt, const char *path)
{
    note_one(receipt, path);
    nf_path sidecar;
    if (nf_volume_type_of(path) && nf_path_append(path, NF_SIDECAR_SUFFIX, &sidecar, NULL))
        note_one(receipt, sidecar.text);
}

nf_receipt *nf_receipt_create(const char *input, const nf_host *host, nf_error *error)
{
    const nf_allocator *allocator = &nf_host_or_default(host)->allocator;
    nf_receipt *receipt = nf_allocate(allocator, 1, sizeof *receipt, error);
    if (!receipt)
        return NULL;
    *receipt = (nf_receipt){.allocator = *allocator,
                            .store = {.allocator = *allocator, .error = &receipt->fault},
                            .noted = {.arena = &receipt->store},
                            .read = {.allocator = &receipt->allocator},
                            .text = {.allocator = &receipt->allocator}};
    if (!nf_path_append(input, "", &receipt->input, error)) {
        nf_receipt_free(receipt);
        return NULL;
    }
    nf_receipt_note(receipt, input);
    return receipt;
}

static bool check_whole(const nf_receipt *receipt, nf_error *error)
{
    return receipt->noted.failed ? NF_FAIL(error, NF_ERROR_MEMORY, "out of memory")
                                 : nf_buffer_check(&receipt->read, error);
}

bool nf_receipt_check(const nf_receipt *receipt, const char *output, nf_error *error)
{
    nf_path sidecar;
    if (!check_whole(receipt, error) || !nf_path_append(output, NF_SIDECAR_SUFFIX, &sidecar, error))
        return false;
    for (int i = 0; i < receipt->noted.pairs.count; i++) {
        const char *path = receipt->noted.pairs.items[i].key;
        if (nf_file_same(output, path) || nf_file_same(sidecar.text, path))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "%s: writing %s would replace %s, which it reads; choose another "
                           "folder or file type",
                           receipt->input.text, output, path);
    }
    return true;
}

static void add_companion(nf_buffer *text, file_role role, const char *output, const char *suffix)
{
    nf_path path;
    stamp file = nf_path_append(output, suffix, &path, NULL) ? stamp_of(path.text) : (stamp){0};
    if (file.status)
        add_word(text, role, file, nf_path_name(path.text));
}

const char *nf_receipt_finish(nf_receipt *receipt, const char *output, nf_error *error)
{
    nf_buffer *text = &receipt->text;
    stamp made = stamp_of(output);
    if (!made.status) {
        nf_error_set(error, NF_ERROR_FILE, "%s: no such file; write it first", output);
        return NULL;
    }
    if (!check_whole(receipt, error))
        return NULL;
    text->size = 0;
    add_word(text, ROLE_WRITTEN, made, nf_path_name(output));
    add_companion(text, ROLE_WRITTEN, output, NF_SIDECAR_SUFFIX);
    add_companion(text, ROLE_SETTINGS, output, NF_IMPORT_SUFFIX);
    nf_buffer_add(text, receipt->read.data, receipt->read.size);
    if (!nf_buffer_check(text, error))
        return NULL;
    text->data[text->size - 1] = '\0';
    return text->data;
}

void nf_receipt_free(nf_receipt *receipt)
{
    if (!receipt)
        return;
    nf_allocator allocator = receipt->allocator;
    nf_arena_clear(&receipt->store);
    nf_buffer_free(&receipt->read);
    nf_buffer_free(&receipt->text);
    nf_release(&allocator, receipt);
}

static uint64_t read_number(const char *word, size_t index)
{
    char digits[DIGITS + 1] = "";
    memcpy(digits, word + 1 + index * DIGITS, DIGITS);
    return strtoull(digits, NULL, 16);
}

static bool read_word(const char *word, stamp *file, nf_path *name)
{
    size_t length = strcspn(word, " ");
    nf_path escaped;
    if (length < NAME_AT || length - NAME_AT >= sizeof escaped.text)
        return false;
    *file = (stamp){read_number(word, 0), read_number(word, 1), read_number(word, 2)};
    memcpy(escaped.text, word + NAME_AT, length - NAME_AT);
    escaped.text[length - NAME_AT] = '\0';
    return nf_path_decode(escaped.text, name, NULL);
}

bool nf_receipt_is_for(const char *receipt, const char *output)
{
    stamp file;
    nf_path name;
    return *receipt == ROLE_WRITTEN && !strchr(receipt, '\n') && read_word(receipt, &file, &name) &&
           strcmp(name.text, nf_path_name(output)) == 0;
}

static bool word_holds(nf_auditor *auditor, char *word, const char *input, const char *output)
{
    stamp old;
    nf_path name, path;
    const char *base = *word == ROLE_READ ? input : output;
    if (!read_word(word, &old, &name) ||
        !nf_path_beside(base, *name.text ? name.text : nf_path_name(base), &path, NULL))
        return false;
    if (!old.status) // A mesh finds its textures in any letter case.
        return !nf_folder_cache_mend(auditor->folders, &path,
                                     strlen(path.text) - strlen(name.text));
    stamp now = glance_at(path.text);
    if (!now.status || *word == ROLE_SETTINGS)
        return now.status != 0;
    if (now.size != old.size || now.status == old.status)
        return now.size == old.size;
    now.hash = hash_file(path.text);
    if (now.hash != old.hash)
        return false;
    char head[NAME_AT + 1];
    print_stamp(head, (file_role)*word, now);
    memcpy(word, head, NAME_AT);
    auditor->renewed = true;
    return true;
}

bool nf_receipt_holds(nf_auditor *auditor, char *receipt, const char *input, const char *output)
{
    if (!nf_receipt_is_for(receipt, output))
        return false;
    for (char *word = receipt; word; word = strchr(word, ' ')) {
        word += *word == ' ';
        if (!word_holds(auditor, word, input, output))
            return false;
    }
    return true;
}
