#pragma once

// Everything without this mark is hidden. A caller on Windows needs none: MinGW's linkers import
// what they find in a DLL.
#ifndef _WIN32
#define ORDINATE_API __attribute__((visibility("default")))
#elif defined(ORDINATE_EXPORTS)
#define ORDINATE_API __declspec(dllexport)
#else
#define ORDINATE_API
#endif
