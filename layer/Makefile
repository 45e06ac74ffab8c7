# Builds the capture layer and its manifest into OUT. The compiler decides the system:
#   make -C layer OUT=/tmp/layer CC=x86_64-w64-mingw32-gcc
OUT ?= ../bin
CFLAGS ?= -O2
FLAGS = -std=c11 -Wall -Wextra -Wshadow -shared -fvisibility=hidden
COMMON = $(filter-out src/linux.c src/windows.c,$(wildcard src/*.c))

ifneq ($(findstring mingw,$(shell $(CC) -dumpmachine)),)
LIBRARY = shadercache-capture.dll
IN_MANIFEST = .\\\\$(LIBRARY)
SYSTEM = src/windows.c -static-libgcc -ladvapi32 -Wl,--no-insert-timestamp
else
LIBRARY = libshadercache-capture.so
IN_MANIFEST = ./$(LIBRARY)
# The writer thread may outlive the loader's use of the library. Before glibc 2.34, threads were in libpthread.
SYSTEM = src/linux.c -fPIC -Wl,-z,nodelete -Wl,--no-as-needed -l:libpthread.so.0
endif

.PHONY: layer

layer:
	mkdir -p "$(OUT)"
	$(CC) $(FLAGS) $(CFLAGS) $(LDFLAGS) -o "$(OUT)/$(LIBRARY)" $(COMMON) $(SYSTEM)
	sed 's|@LIBRARY@|$(IN_MANIFEST)|' manifest.json.in > "$(OUT)/shadercache-capture.json"
