#pragma once

// Everything without this mark is hidden, so the library's Eigen code cannot merge with a caller's.
#define ORDINATE_API __attribute__((visibility("default")))
