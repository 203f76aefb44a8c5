/* Runs `python -m nbgui` inside this process, so that Windows shows nbgui's own name and icon.
   It is built twice: program\nbgui.exe has no console, and bin\nbgui.exe is the command. */
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST_PATH 32768

int wmain(int count, wchar_t **given) {
    static wchar_t beside[LONGEST_PATH + 32], path[LONGEST_PATH + 32];
    GetModuleFileNameW(NULL, beside, LONGEST_PATH);
    wcscat(beside, L"\\..\\..\\program");
    GetFullPathNameW(beside, LONGEST_PATH, path, NULL);
    AddDllDirectory(path);
    HMODULE python = LoadLibraryExW(wcscat(path, L"\\" PYTHON_DLL), NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    int (*run)(int, wchar_t **) = python ? (void *)GetProcAddress(python, "Py_Main") : NULL;
    if (!run) {
        MessageBoxW(NULL, L"Some of nbgui's files are missing. Please install it again.", L"nbgui", MB_ICONERROR);
        return 1;
    }
    wchar_t **arguments = calloc(count + 3, sizeof *arguments);
    arguments[0] = given[0];
    arguments[1] = L"-m";
    arguments[2] = L"nbgui";
    memcpy(arguments + 3, given + 1, (count - 1) * sizeof *arguments);
    return run(count + 2, arguments);
}
