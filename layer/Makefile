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
# The writer thread may outlive the loader's use of the library, so it is never unloaded.
SYSTEM = src/linux.c -fPIC -Wl,-z,nodelete -Wl,--no-as-needed "$(STUB)"
# glibc 2.34 moved pthread_create out of libpthread and gave it a new version. Linking against this
# stand-in asks for no version, and finds the function on older and newer systems alike.
STUB = $(OUT)/libpthread.stub
MAKE_STUB = echo 'void pthread_create(void) {}' | $(CC) -shared -nostdlib -Wl,-soname,libpthread.so.0 -o "$(STUB)" -x c -
REMOVE_STUB = rm "$(STUB)"
endif

.PHONY: layer

layer:
	mkdir -p "$(OUT)"
	$(MAKE_STUB)
	$(CC) $(FLAGS) $(CFLAGS) $(LDFLAGS) -o "$(OUT)/$(LIBRARY)" $(COMMON) $(SYSTEM)
	$(REMOVE_STUB)
	sed 's|@LIBRARY@|$(IN_MANIFEST)|' manifest.json.in > "$(OUT)/shadercache-capture.json"
