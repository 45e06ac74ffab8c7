// Keeps paths out of a capture. They hold the player's name, and what else is on the player's disk.
#ifndef PRIVACY_H
#define PRIVACY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NAME_LIMIT = 256 };

// Copies what follows the last slash or backslash, as far as it fits, with "?" for what is not UTF-8.
void copy_without_path(char name[NAME_LIMIT], const char *text);

// Says whether SPIR-V's debug text names a file by an absolute path, or mentions the home folder.
bool module_holds_path(const uint32_t *words, size_t count);

#endif
