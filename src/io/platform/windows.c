// A descriptor is a HANDLE, of which only 32 bits are significant.
#define _CRT_RAND_S // NOLINT: rand_s
#include "io/platform/platform.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum {
    PATH_UNITS = 2 * sizeof(nf_path),
    MOST_BYTES = 1 << 24, ///< In one call: a network share may refuse much more.
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
};

typedef struct wide_path {
    wchar_t text[PATH_UNITS];
} wide_path;

static int errno_for(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILE_TOO_LARGE:
        return EFBIG;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_INVALID_NAME:
        return EINVAL;
    default:
        return EIO;
    }
}

/// Passes on whether a call worked, and sets errno if not.
static bool check(bool worked)
{
    if (!worked)
        errno = errno_for(GetLastError());
    return worked;
}

static bool to_wide(const char *text, wide_path *wide)
{
    return check(
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide->text, PATH_UNITS));
}

static bool to_utf8(const wchar_t *wide, nf_path *path)
{
    return check(
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, path->text, sizeof path->text, NULL, NULL));
}

/// Makes the path absolute, in the form \\?\C:\... or \\?\UNC\..., which may pass 260 characters.
static bool widen(const char *path, wide_path *wide)
{
    wide_path given, full;
    if (!to_wide(path, &given))
        return false;
    const DWORD room = PATH_UNITS - 16; // For the prefix, and a listing's pattern.
    DWORD length = GetFullPathNameW(given.text, room, full.text, NULL);
    if (length >= room)
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    if (!check(length > 0 && length < room))
        return false;
    bool is_drive = full.text[0] != L'\\';
    bool is_share = !is_drive && wcsncmp(full.text + 2, L"?\\", 2) != 0 &&
                    wcsncmp(full.text + 2, L".\\", 2) != 0;
    wcscpy(wide->text, is_drive ? L"\\\\?\\" : is_share ? L"\\\\?\\UNC" : L"");
    wcscat(wide->text, full.text + is_share);
    return true;
}

/// FILE_FLAG_BACKUP_SEMANTICS lets it open a folder too.
static int open_sharing(const char *path, DWORD access, DWORD sharing, DWORD creation)
{
    wide_path wide;
    if (!widen(path, &wide))
        return -1;
    HANDLE handle = CreateFileW(wide.text, access, sharing, NULL, creation,
                                FILE_ATTRIBUTE_NORMAL | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return check(handle != INVALID_HANDLE_VALUE) ? HandleToLong(handle) : -1;
}

static int open_as(const char *path, DWORD access, DWORD creation)
{
    return open_sharing(path, access, SHARE_ALL, creation);
}

bool nf_os_status_of(int descriptor, nf_file_status *status)
{
    *status = (nf_file_status){.kind = NF_KIND_OTHER};
    if (GetFileType(LongToHandle(descriptor)) != FILE_TYPE_DISK)
        return true;
    BY_HANDLE_FILE_INFORMATION found;
    if (!check(GetFileInformationByHandle(LongToHandle(descriptor), &found)))
        return false;
    FILE_BASIC_INFO times = {0}; // Not every disk has them.
    GetFileInformationByHandleEx(LongToHandle(descriptor), FileBasicInfo, &times, sizeof times);
    bool is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    *status = (nf_file_status){.kind = is_folder ? NF_KIND_FOLDER : NF_KIND_FILE,
                               .size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                               .disk = found.dwVolumeSerialNumber,
                               .number = (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
                               .modified = (uint64_t)found.ftLastWriteTime.dwHighDateTime << 32 |
                                           found.ftLastWriteTime.dwLowDateTime,
                               .changed = (uint64_t)times.ChangeTime.QuadPart,
                               .is_read_only = found.dwFileAttributes & FILE_ATTRIBUTE_READONLY};
    return true;
}

bool nf_os_status(const char *path, nf_file_status *status)
{
    int descriptor = open_as(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (descriptor < 0)
        return false;
    bool known = nf_os_status_of(descriptor, status);
    CloseHandle(LongToHandle(descriptor));
    return known;
}

bool nf_os_may_write(const char *path, nf_file_kind kind)
{
    // Whether a folder takes a file shows only when one is made.
    nf_file_status status;
    if (kind == NF_KIND_FOLDER)
        return nf_os_status(path, &status);
    int descriptor = open_as(path, FILE_WRITE_DATA, OPEN_EXISTING);
    // A file that is in use may be free by the time it is replaced.
    return descriptor >= 0 ? nf_os_close(descriptor) : errno == EBUSY;
}

bool nf_os_same_name(const char *first, const char *second)
{
    wide_path one, other;
    return to_wide(first, &one) && to_wide(second, &other) &&
           CompareStringOrdinal(one.text, -1, other.text, -1, TRUE) == CSTR_EQUAL;
}

bool nf_os_read_link(const char *path, nf_path *target)
{
    wide_path wide;
    WIN32_FIND_DATAW entry;
    HANDLE search = widen(path, &wide) ? FindFirstFileW(wide.text, &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE)
        return false;
    FindClose(search);
    // Files in a cloud folder are reparse points too, with other tags.
    if (!(entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) ||
        entry.dwReserved0 != IO_REPARSE_TAG_SYMLINK)
        return false;
    return nf_os_full_path(path, target);
}

bool nf_os_full_path(const char *path, nf_path *full)
{
    int descriptor = open_as(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (descriptor < 0)
        return false;
    wide_path wide;
    DWORD length = GetFinalPathNameByHandleW(LongToHandle(descriptor), wide.text, PATH_UNITS, 0);
    nf_os_close(descriptor);
    // Some virtual drives cannot say.
    if ((length == 0 || length >= PATH_UNITS) && !widen(path, &wide))
        return false;
    wchar_t *start = wide.text + wcslen(L"\\\\?\\");
    if (wcsncmp(start, L"UNC\\", 4) == 0) {
        start += 2;
        *start = L'\\';
    }
    for (wchar_t *slash = start; (slash = wcschr(slash, L'\\'));)
        *slash = L'/';
    return to_utf8(start, full);
}

bool nf_os_list(const char *folder, nf_name_fn *visit, void *user)
{
    wide_path pattern;
    if (!widen(folder, &pattern))
        return false;
    wcscat(pattern.text, pattern.text[wcslen(pattern.text) - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern.text, &entry);
    if (!check(search != INVALID_HANDLE_VALUE))
        return false;
    do {
        nf_path name;
        if (to_utf8(entry.cFileName, &name) && strcmp(name.text, ".") != 0 &&
            strcmp(name.text, "..") != 0 && !visit(user, name.text))
            break;
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

int nf_os_open(const char *path)
{
    return open_as(path, GENERIC_READ, OPEN_EXISTING);
}

int nf_os_create(const char *path)
{
    return open_as(path, GENERIC_WRITE, CREATE_NEW);
}

int nf_os_open_alone(const char *path, bool may_create)
{
    return open_sharing(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                        may_create ? OPEN_ALWAYS : OPEN_EXISTING);
}

void nf_os_close_alone(int descriptor)
{
    nf_os_close(descriptor);
}

bool nf_os_close(int descriptor)
{
    return check(CloseHandle(LongToHandle(descriptor)));
}

static OVERLAPPED place_at(uint64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

int64_t nf_os_read(int descriptor, uint64_t offset, void *data, size_t size)
{
    OVERLAPPED place = place_at(offset);
    DWORD count = size < MOST_BYTES ? (DWORD)size : MOST_BYTES;
    if (check(ReadFile(LongToHandle(descriptor), data, count, &count, &place)))
        return count;
    return GetLastError() == ERROR_HANDLE_EOF ? 0 : -1;
}

int64_t nf_os_write(int descriptor, uint64_t offset, const void *data, size_t size)
{
    OVERLAPPED place = place_at(offset);
    DWORD count = size < MOST_BYTES ? (DWORD)size : MOST_BYTES;
    if (check(WriteFile(LongToHandle(descriptor), data, count, &count, &place)))
        return count;
    return -1;
}

void nf_os_copy_rights(const char *old, const char *path, int descriptor)
{
    (void)descriptor;
    wide_path from, to;
    DWORD rights[(1 << 16) / sizeof(DWORD) + 16], size; // An access list holds at most 64 kB.
    if (widen(old, &from) && widen(path, &to) &&
        GetFileSecurityW(from.text, DACL_SECURITY_INFORMATION, rights, sizeof rights, &size))
        SetFileSecurityW(to.text, DACL_SECURITY_INFORMATION, rights);
}

double nf_os_room(const char *folder)
{
    wide_path wide;
    if (!widen(folder, &wide))
        return INFINITY;
    if (wide.text[wcslen(wide.text) - 1] != L'\\') // A share's name must end with one.
        wcscat(wide.text, L"\\");
    ULARGE_INTEGER bytes;
    return GetDiskFreeSpaceExW(wide.text, &bytes, NULL, NULL) ? (double)bytes.QuadPart : INFINITY;
}

bool nf_os_claim(int descriptor, uint64_t offset, uint64_t size)
{
    FILE_ALLOCATION_INFO room = {.AllocationSize.QuadPart = (LONGLONG)(offset + size)};
    HANDLE file = LongToHandle(descriptor);
    return check(SetFileInformationByHandle(file, FileAllocationInfo, &room, sizeof room)) ||
           (errno != ENOSPC && errno != EFBIG);
}

bool nf_os_truncate(int descriptor, uint64_t size)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return check(
        SetFileInformationByHandle(LongToHandle(descriptor), FileEndOfFileInfo, &end, sizeof end));
}

// Windows replaces no file that is open, and virus scanners and indexers open new ones for a
// moment.
bool nf_os_rename(const char *from, const char *to)
{
    wide_path source, target;
    if (!widen(from, &source) || !widen(to, &target))
        return false;
    for (DWORD milliseconds = 1; milliseconds < 1000; milliseconds *= 2) {
        if (check(MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING)))
            return true;
        if (errno != EACCES && errno != EBUSY)
            return false;
        Sleep(milliseconds);
    }
    errno = EBUSY;
    return false;
}

void nf_os_remove(const char *path)
{
    wide_path wide;
    if (widen(path, &wide))
        DeleteFileW(wide.text);
}

bool nf_os_make_folder(const char *path)
{
    wide_path wide;
    return widen(path, &wide) && check(CreateDirectoryW(wide.text, NULL));
}

void nf_os_remove_folder(const char *path)
{
    wide_path wide;
    if (widen(path, &wide))
        RemoveDirectoryW(wide.text);
}

/// Each user has a folder for temporary files, whose rights a new one inherits.
bool nf_os_make_private_folder(nf_path *folder)
{
    wide_path wide;
    nf_path parent;
    unsigned number;
    if (!check(GetTempPathW(PATH_UNITS, wide.text)) || !to_utf8(wide.text, &parent) ||
        rand_s(&number) != 0)
        return false;
    char name[32];
    snprintf(name, sizeof name, "nearfield-%08x", number);
    errno = ENAMETOOLONG;
    return nf_path_append(parent.text, name, folder, NULL) && nf_os_make_folder(folder->text);
}

unsigned long nf_os_process(void)
{
    return GetCurrentProcessId();
}

void nf_os_pause(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}

static SRWLOCK lock = SRWLOCK_INIT;

void nf_os_lock(void)
{
    AcquireSRWLockExclusive(&lock);
}

void nf_os_unlock(void)
{
    ReleaseSRWLockExclusive(&lock);
}
